#include "renderer/raster/visible_depths.h"

#include <algorithm>

namespace farlight::raster {
namespace {

using Eigen::Vector3d;

// Meshes are searched in a level of at most this many triangles, and only the foremost few.
constexpr uint32_t kSearchedTriangles = 512;
constexpr size_t kSearchedMeshes = 16;

// Sutherland and Hodgman's clipping, for one plane.
void Clip(const Eigen::Vector4d& plane, std::vector<Vector3d>& polygon,
          std::vector<Vector3d>& scratch) {
  scratch.clear();
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Vector3d& a = polygon[i];
    const Vector3d& b = polygon[(i + 1) % polygon.size()];
    const double from = plane.dot(a.homogeneous());
    const double to = plane.dot(b.homogeneous());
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
  const auto planes = view.Planes();
  const double error = lod->error * drawable.stretch;
  std::vector<Vector3d> polygon;
  std::vector<Vector3d> scratch;
  const auto least = [&] {
    double value = limit;
    for (const Vector3d& point : polygon) value = std::min(value, sign * point.z() - error);
    return value;
  };
  for (uint32_t i = lod->first_index; i < lod->first_index + lod->index_count; i += 3) {
    polygon.clear();
    for (const uint32_t index : chain.indices.subspan(i, 3)) {
      polygon.push_back(
          view_from_mesh *
          Eigen::Vector3f(chain.vertices[lod->base_vertex + index].data()).cast<double>());
    }
    if (least() >= limit) continue;
    for (const Eigen::Vector4d& plane : planes)
      Clip(plane + Eigen::Vector4d(0, 0, 0, error), polygon, scratch);
    limit = least();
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
