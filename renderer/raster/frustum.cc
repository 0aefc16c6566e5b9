#include "renderer/raster/frustum.h"

#include <algorithm>

#include "renderer/core/digest.h"
#include "renderer/scene/lens.h"

namespace farlight::raster {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;
using Eigen::Vector4d;

Vector2d Pixels(Extent size) { return {size.width, size.height}; }

// How far the bounds reach from their centre along a direction in the world.
double Reach(const Drawable& drawable, const Vector3d& direction) {
  return (drawable.world_from_mesh.linear().transpose() * direction)
             .cwiseAbs()
             .dot(drawable.surface->mesh->bounds.sizes().cast<double>()) /
         2;
}

}  // namespace

Eigen::Matrix4d Frustum::ClipFromView() const {
  Eigen::Matrix4d matrix = Eigen::Matrix4d::Zero();
  const int w = perspective ? 2 : 3;
  for (const int axis : {0, 1}) {
    matrix(axis, axis) = 2 / window.sizes()[axis];
    matrix(axis, w) = -2 * window.center()[axis] / window.sizes()[axis];
  }
  const double slope = (perspective ? near : 1) / (far - near);
  matrix(2, 2) = -slope;
  matrix(2, 3) = slope * far;
  matrix(3, w) = 1;
  return matrix;
}

std::array<Vector4d, 6> Frustum::Planes() const {
  std::array<Vector4d, 6> planes{};
  for (int i = 0; i < 4; ++i) {
    const int axis = i / 2;
    const double side = i % 2 == 0 ? 1 : -1;
    planes[i] = side * Vector4d::Unit(axis);
    planes[i][perspective ? 2 : 3] = -side * (i % 2 == 0 ? window.min() : window.max())[axis];
    planes[i] /= planes[i].head<3>().norm();
  }
  planes[4] = {0, 0, -1, far};
  planes[5] = flattens ? planes[4] : Vector4d(0, 0, 1, -near);
  return planes;
}

Frustum Frustum::Cropped(const Rect& rect) const {
  Frustum part = *this;
  part.size = {rect.width, rect.height};
  const Vector2d step = window.sizes().cwiseQuotient(Pixels(size));
  part.window.min() = window.min() + step.cwiseProduct(Vector2d(rect.x, rect.y));
  part.window.max() = part.window.min() + step.cwiseProduct(Pixels(part.size));
  return part;
}

Eigen::Vector4f Frustum::PixelRay() const {
  return (Vector4d() << window.sizes().cwiseQuotient(Pixels(size)), window.min())
      .finished()
      .cast<float>();
}

double Frustum::Resolution() const { return Pixels(size).cwiseQuotient(window.sizes()).maxCoeff(); }

double Frustum::Obliquity() const {
  return window.min().cwiseAbs().cwiseMax(window.max().cwiseAbs()).homogeneous().norm();
}

uint64_t Frustum::Key() const {
  return Hash(view_from_world, window, near, far, size, perspective);
}

Frustum CameraFrustum(const Camera& camera, const Eigen::Isometry3d& world_from_camera) {
  const Intrinsics k = Lens(camera).intrinsics();
  const Vector2d corner(-0.5 - k.cx, -0.5 - k.cy);
  const Vector2d focal(k.fx, k.fy);
  return {world_from_camera.inverse(),
          {corner.cwiseQuotient(focal), (corner + Pixels(camera.size)).cwiseQuotient(focal)},
          camera.near,
          camera.far,
          camera.size,
          camera.projection != Projection::kOrthographic};
}

Culler::Culler(const Frustum& frustum) : planes_(frustum.Planes()) {
  for (Vector4d& plane : planes_) plane = frustum.view_from_world.matrix().transpose() * plane;
}

bool Culler::MayShow(const Drawable& drawable) const {
  return std::none_of(planes_.begin(), planes_.end(), [&](const Vector4d& plane) {
    const double outside = -plane.head<3>().dot(drawable.centre) - plane[3];
    return outside > 0 && (outside > drawable.radius || outside > Reach(drawable, plane.head<3>()));
  });
}

std::vector<const Drawable*> Cull(const Frustum& frustum, std::span<const Drawable> drawables) {
  const Culler culler(frustum);
  std::vector<const Drawable*> visible;
  for (const Drawable& drawable : drawables) {
    if (culler.MayShow(drawable)) visible.push_back(&drawable);
  }
  return visible;
}

std::pair<double, double> DepthRange(const Frustum& frustum, const Drawable& drawable) {
  const Vector3d forward = frustum.view_from_world.linear().row(2);
  const double z = forward.dot(drawable.centre) + frustum.view_from_world.translation().z();
  const double reach = Reach(drawable, forward);
  return {z - reach, z + reach};
}

Rect Footprint(const Frustum& frustum, std::span<const Drawable* const> drawables) {
  if (drawables.empty()) return {};
  Eigen::AlignedBox2d covered;
  for (const Drawable* drawable : drawables) {
    const Eigen::AffineCompact3d view_from_mesh =
        frustum.view_from_world * drawable->world_from_mesh;
    const Eigen::AlignedBox3d bounds = drawable->surface->mesh->bounds.cast<double>();
    for (int i = 0; i < 8; ++i) {
      const Vector3d corner =
          view_from_mesh * bounds.corner(static_cast<Eigen::AlignedBox3d::CornerType>(i));
      if (frustum.perspective && corner.z() < frustum.near) {
        return {0, 0, frustum.size.width, frustum.size.height};
      }
      covered.extend(corner.head<2>() / (frustum.perspective ? corner.z() : 1));
    }
  }
  const auto pixel = [&](const Vector2d& point, double margin) -> Eigen::Array2i {
    const Eigen::Array2d size = Pixels(frustum.size);
    const Eigen::Array2d at =
        (point - frustum.window.min()).array() / frustum.window.sizes().array() * size;
    return (at + margin).max(0).min(size).cast<int>();
  };
  const Eigen::Array2i low = pixel(covered.min(), -1);
  const Eigen::Array2i high = pixel(covered.max(), 2);
  return {low.x(), low.y(), high.x() - low.x(), high.y() - low.y()};
}

}  // namespace farlight::raster
