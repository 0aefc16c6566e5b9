#pragma once

#include <Eigen/Geometry>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "renderer/gl/render_pass.h"
#include "renderer/raster/drawable.h"

namespace farlight::raster {

/// The depths that a curved lens shows, as one of its faces sees them.
struct DepthLimits {
  Eigen::Vector3d axis;  ///< Depth is along this or, if it is zero, distance.
  double near = 0;
  double far = 0;
  double reach = 0;  ///< The greatest distance at which `near` can cut.
};

/// What a camera or a shadow map sees. Its frame is +x right, +y down, +z forward.
struct Frustum {
  Eigen::Isometry3d view_from_world;
  /// The image's edges: x/z and y/z in perspective, else x and y.
  Eigen::AlignedBox2d window;
  double near = 0;
  double far = 0;
  Extent size;
  bool perspective = true;
  bool flattens = false;  ///< What is nearer than `near` is flattened onto it, not cut off.
  std::optional<DepthLimits> limits = {};  ///< They cut too.

  /// Row 0 of a target is the top of the image. Depth runs from 1 at `near` to 0 at `far`.
  Eigen::Matrix4d ClipFromView() const;

  /// In the view's frame, with unit normals that point inward.
  std::array<Eigen::Vector4d, 6> Planes() const;

  /// The part that falls on these pixels.
  Frustum Cropped(const Rect& rect) const;

  /// The step of `window` for each pixel, and its top left.
  Eigen::Vector4f PixelRay() const;

  /// Pixels for each unit of `window`, along the axis that has more.
  double Resolution() const;

  /// The largest ratio of distance to z in a perspective view.
  double Obliquity() const;

  uint64_t Key() const;
};

/// For a curved lens, that of a pinhole with its intrinsics.
Frustum CameraFrustum(const Camera& camera, const Eigen::Isometry3d& world_from_camera);

class Culler {
 public:
  explicit Culler(const Frustum& frustum);

  /// Whether its bounds may reach into the frustum.
  bool MayShow(const Drawable& drawable) const;

 private:
  std::array<Eigen::Vector4d, 6> planes_;  // In the world.
};

/// Returns those that may show, in their order.
std::vector<const Drawable*> Cull(const Frustum& frustum, std::span<const Drawable> drawables);

/// The least and greatest z of its bounds, in the view's frame.
std::pair<double, double> DepthRange(const Frustum& frustum, const Drawable& drawable);

/// Returns pixels outside which the drawables cover none.
Rect Footprint(const Frustum& frustum, std::span<const Drawable* const> drawables);

}  // namespace farlight::raster
