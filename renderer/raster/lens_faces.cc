#include "renderer/raster/lens_faces.h"

#include <algorithm>
#include <cmath>

namespace farlight::raster {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

// What a further face costs, in pixels: its draw calls, and meshes that it shares with others.
constexpr double kFaceCost = 30'000;
// Around the tile, for the filter and for edge smoothing.
constexpr double kMarginPixels = 2;
constexpr double kLeastCosine = 0.05;
// At the poles of a panorama, and behind a fisheye, pixels crowd without limit.
constexpr double kMostCrowding = 1.5;

struct Plan {
  std::vector<std::pair<Rect, Frustum>> faces;
  double cost = INFINITY;
};

class Planner {
 public:
  Planner(const Lens& lens, int max_side, double least_density)
      : lens_(lens), rays_(lens), max_side_(max_side), least_density_(least_density) {}

  // Calls `visit(x, y, direction)` for each pixel that has a ray.
  template <typename Visit>
  void ForEachRay(const Rect& tile, const Visit& visit) const {
    for (int y = tile.y; y < tile.y + tile.height; ++y) {
      for (int x = tile.x; x < tile.x + tile.width; ++x) {
        const Vector3d direction = rays_.At(x, y).direction;
        if (!direction.isZero(0)) visit(x, y, direction);
      }
    }
  }

  Plan Split(const Rect& tile) const {
    Plan best = Whole(tile);
    const double area = 1.0 * tile.width * tile.height;
    if (best.cost <= area + 2 * kFaceCost || area == 1) return best;
    const int length = std::max(tile.width, tile.height);
    Plan parts = Cut(tile, {length / 2, length});
    // The subject tends to be in the middle, and is drawn for each face that it touches.
    if (area == static_cast<double>(lens_.size().area()) && length >= 4) {
      const Plan about = Cut(tile, {length / 4, length - length / 4, length});
      if (about.cost < parts.cost + kFaceCost) parts = about;
    }
    return parts.cost < best.cost ? parts : best;
  }

 private:
  // Into parts that end at these places along its longer side.
  Plan Cut(const Rect& tile, std::initializer_list<int> ends) const {
    const bool across = tile.width >= tile.height;
    Plan all{.cost = 0};
    for (int start = 0; const int end : ends) {
      const Plan part = Split(across ? Rect{tile.x + start, tile.y, end - start, tile.height}
                                     : Rect{tile.x, tile.y + start, tile.width, end - start});
      all.faces.append_range(part.faces);
      all.cost += part.cost;
      start = end;
    }
    return all;
  }

  // The cheaper of a face that is aimed at the tile and one that looks along the camera's axis.
  Plan Whole(const Rect& tile) const {
    if (std::max(tile.width, tile.height) > max_side_) return {};
    Vector3d sum = Vector3d::Zero();
    Vector3d rightward = Vector3d::Zero();
    ForEachRay(tile, [&](int x, int /*y*/, const Vector3d& direction) {
      sum += direction.normalized();
      rightward += direction.normalized() * (x - tile.x - (tile.width - 1) / 2.0);
    });
    const Vector3d z = sum.isZero(0) ? Vector3d::UnitZ() : sum.normalized();
    const Vector3d y =
        z.cross(rightward).isZero(1e-9) ? z.unitOrthogonal() : z.cross(rightward).normalized();
    const Plan aimed = Fit(tile, (Eigen::Matrix3d() << y.cross(z), y, z).finished().transpose());
    const Plan straight = Fit(tile, Eigen::Matrix3d::Identity());
    return aimed.cost < straight.cost ? aimed : straight;
  }

  Plan Fit(const Rect& tile, const Eigen::Matrix3d& face_from_camera) const {
    Eigen::AlignedBox2d window;
    std::pair<double, Vector2d> innermost{INFINITY, {0, 0}};
    bool fits = true;
    ForEachRay(tile, [&](int x, int y, const Vector3d& direction) {
      const Vector3d ray = face_from_camera * direction;
      fits = fits && ray.z() > 0 &&
             ray.z() * ray.z() > kLeastCosine * kLeastCosine * ray.squaredNorm();
      const Vector2d at = ray.hnormalized();
      window.extend(at);
      if (at.squaredNorm() < innermost.first) innermost = {at.squaredNorm(), {x, y}};
    });
    if (!fits) return {};
    if (window.isEmpty()) window.extend(Vector2d::Zero());
    Vector2d density = DensityAt(innermost.second, face_from_camera);
    const double surplus = window.volume() * density.prod() / (1.0 * tile.width * tile.height);
    density *= std::clamp(1 / std::sqrt(surplus), least_density_, 1.0);
    const Vector2d pixels =
        (window.sizes().cwiseProduct(density).array() + 2 * kMarginPixels).ceil();
    if (!(pixels.maxCoeff() <= max_side_)) return {};
    const Vector2d half = pixels.cwiseQuotient(density) / 2;
    Frustum frustum{Eigen::Isometry3d(face_from_camera),
                    {window.center() - half, window.center() + half},
                    0,
                    0,
                    {static_cast<int>(pixels.x()), static_cast<int>(pixels.y())}};
    return {{{tile, frustum}}, pixels.prod() + kFaceCost};
  }

  // The image's pixels for each unit of the face's x/z and y/z.
  Vector2d DensityAt(const Vector2d& pixel, const Eigen::Matrix3d& face_from_camera) const {
    constexpr double kStep = 1e-5;
    const Vector2d nominal(lens_.intrinsics().fx, lens_.intrinsics().fy);
    const auto ray = lens_.RayAt(pixel);
    Vector2d density = nominal;
    for (int axis = 0; ray && axis < 2; ++axis) {
      const Vector3d on_face = (face_from_camera * ray->direction).hnormalized().homogeneous();
      const auto beside =
          lens_.Project(face_from_camera.transpose() * (on_face + kStep * Vector3d::Unit(axis)));
      if (beside)
        density[axis] = std::max(lens_.Between(pixel, *beside).norm() / kStep, nominal[axis] / 16);
    }
    return lens_.depth_is_distance() ? density.cwiseMin(kMostCrowding * nominal.maxCoeff())
                                     : density;
  }

  const Lens& lens_;
  PixelRays rays_;
  int max_side_;
  double least_density_;
};

}  // namespace

LensFaces PlanFaces(const Lens& lens, int max_side, double least_density) {
  const Planner planner(lens, max_side, least_density);
  LensFaces plan;
  for (const auto& face : planner.Split({0, 0, lens.size().width, lens.size().height}).faces) {
    const Rect& tile = face.first;
    const Frustum& frustum = face.second;
    const Extent size{tile.width, tile.height};
    const Vector2d density =
        Vector2d(frustum.size.width, frustum.size.height).cwiseQuotient(frustum.window.sizes());
    std::vector<Eigen::Vector2f> places(size.area(), {-1, -1});
    planner.ForEachRay(tile, [&](int x, int y, const Vector3d& direction) {
      const Vector2d at = (frustum.view_from_world.linear() * direction).hnormalized();
      places[static_cast<size_t>(y - tile.y) * tile.width + x - tile.x] =
          (at - frustum.window.min()).cwiseProduct(density).cast<float>();
      plan.least_cosine = std::min(plan.least_cosine, direction.normalized().z());
    });
    gl::Target texture(size, GL_RG32F);
    std::uninitialized_copy(places.begin(), places.end(),
                            static_cast<Eigen::Vector2f*>(texture.ToFill()));
    plan.faces.push_back({tile, frustum, std::move(texture)});
  }
  return plan;
}

Frustum PlaceFace(const LensFaces& plan, const LensFace& face, const Camera& camera,
                  const Lens& lens, const Eigen::Isometry3d& camera_from_world) {
  Frustum frustum = face.frustum;
  const double stretch = lens.depth_is_distance() ? 1 : 1 / plan.least_cosine;
  frustum.limits = {frustum.view_from_world.linear().col(2) * (lens.depth_is_distance() ? 0 : 1),
                    camera.near, camera.far, camera.near * stretch};
  frustum.near = camera.near / frustum.Obliquity();
  frustum.far = camera.far * stretch;
  frustum.view_from_world = frustum.view_from_world * camera_from_world;
  return frustum;
}

}  // namespace farlight::raster
