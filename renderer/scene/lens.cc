#include "renderer/scene/lens.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>

#include "renderer/core/digest.h"
#include "renderer/core/parallel.h"
#include "renderer/core/recent_cache.h"

namespace farlight {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;
using std::numbers::pi;

constexpr size_t kKeptRays = 16 << 20;
constexpr size_t kKeptLenses = 64;

}  // namespace

Lens::Lens(const Camera& camera) : size_(camera.size), projection_(camera.projection) {
  std::copy(camera.distortion.begin(), camera.distortion.end(), c_.begin());
  curved_ = depth_is_distance() || c_ != decltype(c_){};
  static RecentCache<Radii> cache(kKeptLenses);
  if (curved_ && projection_ != Projection::kPanorama)
    radii_ = cache.Get(Hash(projection_, c_), 1, [&] { return TabulateRadii(); });

  const double half_angle = camera.fov_y_rad / 2;
  const double half_height = orthographic() ? camera.orthographic_height / 2
                             : projection_ == Projection::kFisheye
                                 ? Distort({0, std::min(half_angle, radii_->ideal.back())}).y()
                                 : std::tan(half_angle);
  const double focal = size_.height / (2 * half_height);
  k_ = camera.calibration.value_or(
      Intrinsics{focal, focal, (size_.width - 1) / 2.0, (size_.height - 1) / 2.0});
  if (projection_ == Projection::kPanorama) {
    k_.fx = size_.width / (2 * pi);
    k_.fy = size_.height / pi;
  }
}

Lens::Radii Lens::TabulateRadii() const {
  constexpr int kSteps = 2048;
  const bool fisheye = projection_ == Projection::kFisheye;
  Radii radii;
  for (int i = 0; i <= kSteps; ++i) {
    const double radius = fisheye ? pi * i / kSteps : std::tan(0.499 * pi * i / kSteps);
    // Tangential terms are even, so they cancel.
    const double distorted = (Distort({radius, 0}).x() - Distort({-radius, 0}).x()) / 2;
    if (i > 1 && !(distorted > radii.distorted.back())) break;
    radii.ideal.push_back(radius);
    radii.distorted.push_back(distorted);
  }
  return radii;
}

uint64_t Lens::key() const { return Hash(size_, projection_, c_, k_); }

// OpenCV's calib3d, "Camera Calibration and 3D Reconstruction" and "Fisheye camera model".
Vector2d Lens::Distort(const Vector2d& ideal) const {
  const double s = ideal.squaredNorm();
  if (projection_ == Projection::kFisheye)
    return ideal * (1 + s * (c_[0] + s * (c_[1] + s * (c_[2] + s * c_[3]))));
  const auto [k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4] = c_;
  const double radial = (1 + s * (k1 + s * (k2 + s * k3))) / (1 + s * (k4 + s * (k5 + s * k6)));
  const double x = ideal.x();
  const double y = ideal.y();
  return {x * radial + 2 * p1 * x * y + p2 * (s + 2 * x * x) + s * (s1 + s * s2),
          y * radial + p1 * (s + 2 * y * y) + 2 * p2 * x * y + s * (s3 + s * s4)};
}

// Newton's method. It starts from the table, so that it finds the root before the fold.
std::optional<Vector2d> Lens::Undistort(const Vector2d& distorted) const {
  constexpr double kDelta = 1e-7;
  const double radius = distorted.norm();
  const size_t above =
      std::lower_bound(radii_->distorted.begin() + 1, radii_->distorted.end() - 1, radius) -
      radii_->distorted.begin();
  const double share = (radius - radii_->distorted[above - 1]) /
                       (radii_->distorted[above] - radii_->distorted[above - 1]);
  Vector2d ideal = distorted.normalized() *
                   std::lerp(radii_->ideal[above - 1], radii_->ideal[above], std::min(share, 1.0));
  for (int turn = 0; turn < 12; ++turn) {
    const Vector2d at = Distort(ideal);
    if ((at - distorted).norm() <= 1e-9 * radius)
      return ideal.norm() <= radii_->ideal.back() ? std::optional(ideal) : std::nullopt;
    Eigen::Matrix2d slopes;
    slopes << Distort(ideal + Vector2d(kDelta, 0)) - at, Distort(ideal + Vector2d(0, kDelta)) - at;
    ideal += kDelta * slopes.inverse() * (distorted - at);
  }
  return std::nullopt;
}

std::optional<CameraRay> Lens::RayAt(const Vector2d& pixel) const {
  const Vector2d at((pixel.x() - k_.cx) / k_.fx, (pixel.y() - k_.cy) / k_.fy);
  if (orthographic()) return CameraRay{{at.x(), at.y(), 0}, Vector3d::UnitZ()};
  CameraRay ray{Vector3d::Zero(), at.homogeneous()};
  if (projection_ == Projection::kPanorama) {
    const double ring = std::cos(at.y());
    ray.direction = {ring * std::sin(at.x()), std::sin(at.y()), ring * std::cos(at.x())};
  } else if (curved_) {
    const std::optional<Vector2d> ideal = Undistort(at);
    if (!ideal) return std::nullopt;
    ray.direction = ideal->homogeneous();
    if (projection_ == Projection::kFisheye)
      ray.direction << ideal->normalized() * std::sin(ideal->norm()), std::cos(ideal->norm());
  }
  return ray;
}

std::optional<Vector2d> Lens::Project(const Vector3d& point) const {
  Vector2d at = point.head<2>();
  if (projection_ == Projection::kPanorama) {
    at = {std::atan2(point.x(), point.z()),
          std::atan2(point.y(), std::hypot(point.x(), point.z()))};
  } else if (!orthographic()) {
    const bool fisheye = projection_ == Projection::kFisheye;
    if (!fisheye && point.z() <= 0) return std::nullopt;
    at = fisheye ? (at.normalized() * std::atan2(at.norm(), point.z())).eval() : at / point.z();
    if (curved_ && at.norm() > radii_->ideal.back()) return std::nullopt;
    if (curved_) at = Distort(at);
  }
  return Vector2d(k_.fx * at.x() + k_.cx, k_.fy * at.y() + k_.cy);
}

Vector2d Lens::Between(const Vector2d& from, const Vector2d& to) const {
  Vector2d step = to - from;
  if (projection_ == Projection::kPanorama) step.x() = std::remainder(step.x(), size_.width);
  return step;
}

PixelRays::PixelRays(const Lens& lens)
    : width_(lens.size().width),
      k_(lens.intrinsics()),
      step_(1 / k_.fx, 1 / k_.fy),
      orthographic_(lens.orthographic()) {
  if (!lens.curved()) return;
  static RecentCache<std::vector<Eigen::Vector3f>> cache(kKeptRays);
  table_ = cache.Get(lens.key(), lens.size().area(), [&] {
    std::vector<Eigen::Vector3f> table(lens.size().area(), Eigen::Vector3f::Zero());
    ParallelFor(lens.size().height, [&](size_t y) {
      for (size_t x = 0; x < width_; ++x) {
        if (const auto ray = lens.RayAt({x, y}))
          table[y * width_ + x] = ray->direction.cast<float>();
      }
    });
    return table;
  });
}

}  // namespace farlight
