#include "renderer/scene/deform.h"

#include <algorithm>

#include "renderer/core/digest.h"
#include "renderer/core/limits.h"
#include "renderer/core/parallel.h"

namespace farlight {
namespace {

using Eigen::Vector3f;

constexpr size_t kVerticesATask = 4096;

Vector3f UnitOr(const Vector3f& v, const Vector3f& otherwise) {
  const float length2 = v.squaredNorm();
  return length2 > 1e-36f && length2 < 1e36f ? (v / std::sqrt(length2)).eval() : otherwise;
}

void Skin(std::span<const Deformer::Influence> influences,
          std::span<const Eigen::AffineCompact3f> joints, Vertex& vertex) {
  Eigen::Matrix<float, 3, 4> m = Eigen::Matrix<float, 3, 4>::Zero();
  for (const auto& [joint, weight] : influences) m += weight * joints[joint].matrix();
  auto position = Vector3f::Map(vertex.position.data());
  auto normal = Vector3f::Map(vertex.normal.data());
  auto tangent = Vector3f::Map(vertex.tangent.data());
  position = m * position.homogeneous().eval();
  tangent = m.leftCols<3>() * tangent;
  // By cofactors.
  normal = (m.col(1).cross(m.col(2)) * normal.x() + m.col(2).cross(m.col(0)) * normal.y() +
            m.col(0).cross(m.col(1)) * normal.z())
               .eval();
}

void Tidy(Vertex& vertex) {
  constexpr auto kMost = static_cast<float>(limits::kMagnitude);
  for (float& x : vertex.position) x = x > -kMost ? std::min(x, kMost) : -kMost;
  auto normal = Vector3f::Map(vertex.normal.data());
  auto tangent = Vector3f::Map(vertex.tangent.data());
  normal = UnitOr(normal, Vector3f::UnitZ());
  tangent = UnitOr(tangent, Vector3f::UnitX());
}

void Flatten(std::span<const uint32_t> indices, std::vector<Vertex>& vertices) {
  for (size_t i = 0; i < indices.size(); i += 3) {
    const auto at = [&](size_t k) { return Vector3f(vertices[indices[i + k]].position.data()); };
    const Vector3f normal = UnitOr((at(1) - at(0)).cross(at(2) - at(0)), Vector3f::UnitZ());
    for (size_t k = 0; k < 3; ++k) Vector3f::Map(vertices[indices[i + k]].normal.data()) = normal;
  }
}

}  // namespace

std::shared_ptr<const Mesh> MakeDeformedMesh(Mesh mesh, std::vector<Vertex> vertices,
                                             std::vector<uint32_t> indices) {
  const auto storage = std::make_shared<HeapStorage<
      std::tuple<std::vector<Vertex>, std::vector<uint32_t>, std::vector<Position>, Lod>>>();
  auto& [kept, corners, positions, lod] = storage->contents;
  kept = std::move(vertices);
  corners = std::move(indices);
  lod.index_count = corners.size();
  mesh.bounds.setEmpty();
  positions.reserve(kept.size());
  for (const Vertex& vertex : kept) {
    positions.push_back(vertex.position);
    mesh.bounds.extend(Vector3f(vertex.position.data()));
  }
  mesh.shaded = {kept, corners, {&lod, 1}};
  mesh.welded = {positions, corners, {&lod, 1}};
  mesh.key = HashSpan(mesh.shaded.indices, HashSpan(mesh.shaded.vertices));
  mesh.deformed = true;
  mesh.storage = storage;
  return std::make_shared<Mesh>(mesh);
}

std::shared_ptr<const Mesh> Deform(const std::shared_ptr<const Mesh>& rest,
                                   const Deformer& deformer, std::span<const float> weights,
                                   std::span<const Eigen::AffineCompact3f> joints) {
  if (joints.empty() && std::ranges::all_of(weights, [](float w) { return w == 0; })) return rest;
  std::vector<Vertex> vertices(rest->shaded.vertices.begin(), rest->shaded.vertices.end());
  const size_t count = vertices.size();
  const size_t targets = std::min(weights.size(), deformer.shifts.size() / count);
  const size_t each = deformer.influences.size() / count;
  ParallelRuns(count, kVerticesATask, [&](size_t first, size_t end) {
    for (size_t target = 0; target < targets; ++target) {
      for (size_t i = first; i < end && weights[target] != 0; ++i) {
        const Deformer::Shift& shift = deformer.shifts[target * count + i];
        for (int k = 0; k < 3; ++k) {
          vertices[i].position[k] += weights[target] * shift.position[k];
          vertices[i].normal[k] += weights[target] * shift.normal[k];
          vertices[i].tangent[k] += weights[target] * shift.tangent[k];
        }
      }
    }
    for (size_t i = first; i < end; ++i) {
      if (!joints.empty())
        Skin(std::span(deformer.influences).subspan(i * each, each), joints, vertices[i]);
      Tidy(vertices[i]);
    }
  });
  const std::span<const uint32_t> indices = rest->shaded.indices;
  if (deformer.flat) Flatten(indices, vertices);
  return MakeDeformedMesh(*rest, std::move(vertices), {indices.begin(), indices.end()});
}

}  // namespace farlight
