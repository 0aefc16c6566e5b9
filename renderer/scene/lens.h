#pragma once

#include <Eigen/Core>
#include <memory>
#include <optional>
#include <vector>

#include "renderer/scene/camera.h"

namespace farlight {

/// In the camera's frame. The point at depth d is origin + d * direction.
struct CameraRay {
  Eigen::Vector3d origin;
  Eigen::Vector3d direction;
};

/// The map between a camera's pixels and its rays. Immutable.
class Lens {
 public:
  explicit Lens(const Camera& camera);

  Extent size() const { return size_; }
  const Intrinsics& intrinsics() const { return k_; }
  bool orthographic() const { return projection_ == Projection::kOrthographic; }
  /// Whether it bends straight lines, so that no one frustum gives its image.
  bool curved() const { return curved_; }
  bool depth_is_distance() const {
    return projection_ == Projection::kFisheye || projection_ == Projection::kPanorama;
  }
  /// Lenses with equal keys have equal rays.
  uint64_t key() const;

  /// Nothing if no ray reaches that place in the image.
  std::optional<CameraRay> RayAt(const Eigen::Vector2d& pixel) const;

  /// Where a point appears, even if outside the image's bounds. Nothing if it has no image.
  std::optional<Eigen::Vector2d> Project(const Eigen::Vector3d& point) const;

  /// `to - from`, the short way round a panorama.
  Eigen::Vector2d Between(const Eigen::Vector2d& from, const Eigen::Vector2d& to) const;

 private:
  // Ideal radii (the tangent of the angle, or for a fisheye the angle), and what distortion makes
  // of each, for as far as that rises.
  struct Radii {
    std::vector<double> ideal;
    std::vector<double> distorted;
  };

  Eigen::Vector2d Distort(const Eigen::Vector2d& ideal) const;
  std::optional<Eigen::Vector2d> Undistort(const Eigen::Vector2d& distorted) const;
  Radii TabulateRadii() const;

  Extent size_;
  Projection projection_;
  bool curved_ = false;
  std::array<double, 12> c_{};  // In OpenCV's order for the projection.
  Intrinsics k_;
  std::shared_ptr<const Radii> radii_;
};

/// The rays through the centres of a lens's pixels. Those of a curved lens are slow to find, so
/// they are kept from frame to frame.
class PixelRays {
 public:
  explicit PixelRays(const Lens& lens);

  /// Its direction is zero if the pixel has no ray.
  [[gnu::always_inline]] CameraRay At(int x, int y) const {
    if (table_) return {Eigen::Vector3d::Zero(), (*table_)[y * width_ + x].cast<double>()};
    const double right = (x - k_.cx) * step_.x();
    const double down = (y - k_.cy) * step_.y();
    if (orthographic_) return {{right, down, 0}, Eigen::Vector3d::UnitZ()};
    return {Eigen::Vector3d::Zero(), {right, down, 1}};
  }

 private:
  size_t width_;
  Intrinsics k_;
  Eigen::Vector2d step_;
  bool orthographic_;
  std::shared_ptr<const std::vector<Eigen::Vector3f>> table_;
};

}  // namespace farlight
