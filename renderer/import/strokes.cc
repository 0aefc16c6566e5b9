#include "renderer/import/strokes.h"

#include <algorithm>

#include "renderer/core/error.h"

namespace farlight {
namespace {

using Eigen::Vector3f;

// Of the diagonal.
constexpr float kLargestRadius = 1.0f / 160;
constexpr size_t kSpacingSamples = 31;

Vector3f PositionOf(const MeshData& mesh, uint32_t index) {
  return Vector3f(mesh.vertices[index].position.data());
}

// A lone point is a millimetre or so wide.
float CheckedDiagonal(const MeshData& mesh, std::span<const uint32_t> indices) {
  Validate(mesh);
  CheckTriangleCount(4 * indices.size());
  Eigen::AlignedBox3f box;
  for (const uint32_t index : indices) {
    if (index >= mesh.vertices.size())
      Reject("an index is {}, but there are {} vertices", index, mesh.vertices.size());
    box.extend(PositionOf(mesh, index));
  }
  return box.isEmpty() || box.diagonal().isZero(0) ? 0.1f : box.diagonal().norm();
}

// The median distance to the nearest neighbour.
float Spacing(const MeshData& mesh, std::span<const uint32_t> points) {
  Eigen::Matrix<float, kSpacingSamples + 1, 3> samples;
  for (Eigen::Index i = 0; i < samples.rows(); ++i)
    samples.row(i) = PositionOf(mesh, points[i * points.size() / samples.rows()]);
  Eigen::Array<float, kSpacingSamples + 1, 1> nearest = nearest.Constant(INFINITY);
  for (const uint32_t point : points) {
    const auto distances = (samples.rowwise() - PositionOf(mesh, point).transpose())
                               .rowwise()
                               .squaredNorm()
                               .array()
                               .eval();
    nearest = nearest.min((distances > 0).select(distances, INFINITY));
  }
  std::nth_element(nearest.begin(), nearest.begin() + kSpacingSamples / 2, nearest.end());
  return std::sqrt(nearest[kSpacingSamples / 2]);
}

MeshData EmptyLike(const MeshData& mesh, size_t vertices) {
  MeshData solid{
      .has_normals = true, .has_tangents = true, .has_colors = mesh.has_colors, .scattered = true};
  solid.vertices.reserve(vertices);
  return solid;
}

void AddCorner(const MeshData& mesh, uint32_t index, const Vector3f& way, float radius,
               MeshData& solid) {
  Vertex& vertex = solid.vertices.emplace_back(mesh.vertices[index]);
  Vector3f::Map(vertex.position.data()) += way * radius;
  if (!mesh.has_normals) Vector3f::Map(vertex.normal.data()) = way;
  if (!mesh.has_tangents) vertex.tangent = {1, 0, 0, 1};
  if (!mesh.origins.empty()) solid.origins.push_back(mesh.origins[index]);
}

}  // namespace

MeshData PointsAsTriangles(const MeshData& mesh, std::span<const uint32_t> points) {
  if (points.empty()) return {};
  const float widest = kLargestRadius * CheckedDiagonal(mesh, points);
  const float radius = std::min(widest, Spacing(mesh, points));
  MeshData solid = EmptyLike(mesh, 4 * points.size());
  for (const uint32_t point : points) {
    for (const uint32_t k : {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2})
      solid.indices.push_back(solid.vertices.size() + k);
    for (const Vector3f& way : {Vector3f(1, 1, 1), {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}})
      AddCorner(mesh, point, way, radius, solid);
  }
  return solid;
}

MeshData LinesAsTriangles(const MeshData& mesh, std::span<const uint32_t> ends) {
  if (ends.empty()) return {};
  const float diagonal = CheckedDiagonal(mesh, ends);
  double total = 0;
  for (size_t i = 0; i + 1 < ends.size(); i += 2)
    total += (PositionOf(mesh, ends[i + 1]) - PositionOf(mesh, ends[i])).norm();
  const auto mean = static_cast<float>(2 * total / static_cast<double>(ends.size()));
  const float radius =
      std::clamp(mean / 20, kLargestRadius * diagonal / 5, kLargestRadius * diagonal);
  MeshData solid = EmptyLike(mesh, 4 * ends.size());
  for (size_t i = 0; i + 1 < ends.size(); i += 2) {
    const Vector3f along = (PositionOf(mesh, ends[i + 1]) - PositionOf(mesh, ends[i])).normalized();
    if (along.isZero(0)) continue;
    const auto first = static_cast<uint32_t>(solid.vertices.size());
    Vector3f way = along.unitOrthogonal();
    for (uint32_t side = 0; side < 4; ++side, way = along.cross(way)) {
      for (const uint32_t k : {0, 2, 1, 1, 2, 3})
        solid.indices.push_back(first + (2 * side + k) % 8);
      for (const size_t end : {i, i + 1}) AddCorner(mesh, ends[end], way, radius, solid);
    }
  }
  return solid;
}

}  // namespace farlight
