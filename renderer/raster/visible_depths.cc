#include "renderer/raster/visible_depths.h"

#include <algorithm>

namespace farlight::raster {
namespace {

using Eigen::Vector3d;

// Meshes are searched in a level of at most this many triangles, and only the foremost few.
constexpr uint32_t kSearchedTriangles = 512;
constexpr size_t kSearchedMeshes = 16;

double Above(const Eigen::Vector4d& plane, const Vector3d& point) {
  return plane.head<3>().dot(point) + plane[3];
}

// Sutherland and Hodgman's clipping, for one plane.
void Clip(const Eigen::Vector4d& plane, std::vector<Vector3d>& polygon,
          std::vector<Vector3d>& scratch) {
  scratch.clear();
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Vector3d& a = polygon[i];
    const Vector3d& b = polygon[(i + 1) % polygon.size()];
    const double from = Above(plane, a);
    const double to = Above(plane, b);
    if (from >= 0) scratch.push_back(a);
    if ((from >= 0) != (to >= 0)) scratch.emplace_back(a + (b - a) * (from / (from - to)));
  }
  polygon.swap(scratch);
}

// The least of `sign` * z over the triangles in view, or `limit` if that is less. The bounds of a
// floor or a room hold the camera, so they say little about how near it is.
double LeastOverTriangles(const Frustum& view, const Drawable& drawable, double sign,
                          double limit) {
  const LodChain<Position>& chain = drawable.surface->mesh->welded;
  const auto lod = std::find_if(chain.lods.begin(), chain.lods.end(), [](const Lod& level) {
    return level.index_count <= 3 * kSearchedTriangles;
  });
  if (lod == chain.lods.end()) return -view.far;
  const Eigen::AffineCompact3d view_from_mesh = view.view_from_world * drawable.world_from_mesh;
  const double error = lod->error * drawable.stretch;
  auto planes = view.Planes();
  for (Eigen::Vector4d& plane : planes) plane[3] += error;
  std::vector<Vector3d> polygon;
  std::vector<Vector3d> scratch;
  const auto least = [&](std::span<const Vector3d> points) {
    double value = limit;
    for (const Vector3d& point : points) value = std::min(value, sign * point.z() - error);
    return value;
  };
  for (uint32_t i = lod->first_index; i < lod->first_index + lod->index_count; i += 3) {
    std::array<Vector3d, 3> corners;
    for (uint32_t k = 0; k < 3; ++k) {
      const Position& at = chain.vertices[lod->base_vertex + chain.indices[i + k]];
      corners[k] =
          view_from_mesh.linear() * Vector3d(at[0], at[1], at[2]) + view_from_mesh.translation();
    }
    const auto shuts_out = [&](const Eigen::Vector4d& plane) {
      return std::ranges::all_of(corners, [&](const Vector3d& at) { return Above(plane, at) < 0; });
    };
    if (least(corners) >= limit || std::ranges::any_of(planes, shuts_out)) continue;
    polygon.assign(corners.begin(), corners.end());
    for (const Eigen::Vector4d& plane : planes) Clip(plane, polygon, scratch);
    limit = least(polygon);
  }
  return limit;
}

// The same over drawables, each given with that of its bounds.
double Least(const Frustum& view, std::vector<std::pair<double, const Drawable*>> fronts,
             double sign, double limit) {
  const size_t count = std::min(fronts.size(), kSearchedMeshes + 1);
  std::partial_sort(fronts.begin(), fronts.begin() + static_cast<ptrdiff_t>(count), fronts.end());
  for (size_t i = 0; i < count && fronts[i].first < limit; ++i) {
    const auto [front, drawable] = fronts[i];
    const bool search = i < kSearchedMeshes && (!view.perspective || front < drawable->radius * 2);
    limit = search ? std::max(front, LeastOverTriangles(view, *drawable, sign, limit)) : front;
  }
  return limit;
}

}  // namespace

std::pair<double, double> VisibleDepths(const Frustum& view, std::span<const Drawable> drawables) {
  std::vector<std::pair<double, const Drawable*>> fronts;
  std::vector<std::pair<double, const Drawable*>> backs;
  double farthest = view.near;
  for (const Drawable* drawable : Cull(view, drawables)) {
    const auto [front, back] = DepthRange(view, *drawable);
    fronts.emplace_back(front, drawable);
    backs.emplace_back(-back, drawable);
    farthest = std::clamp(back, farthest, view.far);
  }
  if (!view.perspective) farthest = std::min(farthest, -Least(view, backs, -1, -view.near));
  return {std::max(Least(view, fronts, 1, farthest), view.near), farthest};
}

}  // namespace farlight::raster
