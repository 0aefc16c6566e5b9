#include "renderer/import/mesh_data.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "renderer/core/digest.h"
#include "renderer/core/error.h"
#include "renderer/core/flag_limits.h"
#include "renderer/core/limits.h"

namespace farlight {
namespace {

using Eigen::Vector3d;

Vector3d Wide(const std::array<float, 3>& v) { return {v[0], v[1], v[2]}; }

std::array<float, 3> Narrow(const Vector3d& v) {
  return {static_cast<float>(v.x()), static_cast<float>(v.y()), static_cast<float>(v.z())};
}

// The normal of the triangle that starts at index `first`, twice its area long.
Vector3d AreaNormal(const MeshData& mesh, size_t first) {
  const auto at = [&](size_t k) { return Wide(mesh.vertices[mesh.indices[first + k]].position); };
  return (at(1) - at(0)).cross(at(2) - at(0));
}

void DropDegenerates(MeshData& mesh) {
  size_t kept = 0;
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto at = [&](size_t k) { return mesh.vertices[mesh.indices[i + k]].position; };
    if (at(0) == at(1) || at(1) == at(2) || at(2) == at(0)) continue;
    for (size_t k = 0; k < 3; ++k) mesh.indices[kept++] = mesh.indices[i + k];
  }
  mesh.indices.resize(kept);
}

// `places` is empty, or numbers the position of each vertex.
void Unshare(MeshData& mesh, std::vector<uint32_t>& places) {
  if (std::ranges::adjacent_find(mesh.indices, std::greater_equal()) == mesh.indices.end()) return;
  const auto by_corner = [&]<typename List>(List& list) {
    if (list.empty()) return;
    List corners;
    corners.reserve(mesh.indices.size());
    for (const uint32_t index : mesh.indices) corners.push_back(list[index]);
    list = std::move(corners);
  };
  by_corner(mesh.vertices);
  by_corner(mesh.origins);
  by_corner(places);
  std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
}

void CompleteNormals(MeshData& mesh) {
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    std::optional<std::array<float, 3>> flat;
    for (size_t k = 0; k < 3; ++k) {
      auto& normal = mesh.vertices[mesh.indices[i + k]].normal;
      if (mesh.has_normals && !Wide(normal).isZero(0)) continue;
      if (!flat) flat = Narrow(AreaNormal(mesh, i).normalized());
      normal = *flat;
    }
  }
  for (Vertex& vertex : mesh.vertices) {
    const Vector3d normal = Wide(vertex.normal);
    vertex.normal = Narrow(normal.isZero(0) ? Vector3d::UnitZ() : normal.normalized());
  }
}

// Numbers them in the order of their first use.
void MergeEqualVertices(MeshData& mesh, std::vector<uint32_t>& places) {
  constexpr uint32_t kNone = ~0U;
  constexpr int kMostCompared = 16;
  std::vector<Vertex>& vertices = mesh.vertices;
  std::vector<uint32_t> remap(vertices.size(), kNone);
  // A list for each position, of the vertices that are kept.
  std::vector<uint32_t> last(std::ranges::max(places) + 1, kNone);
  std::vector<uint32_t> earlier = remap;
  std::vector<uint32_t> kept_places;
  bool in_order = true;
  for (uint32_t& index : mesh.indices) {
    uint32_t other = last[places[index]];
    for (int i = 0; i < kMostCompared && remap[index] == kNone && other != kNone;
         ++i, other = earlier[other]) {
      if (vertices[other] == vertices[index]) remap[index] = remap[other];
    }
    if (remap[index] == kNone) {
      remap[index] = kept_places.size();
      kept_places.push_back(places[index]);
      earlier[index] = std::exchange(last[places[index]], index);
    }
    in_order = in_order && remap[index] <= index;
    index = remap[index];
  }
  const std::vector<Vertex> copy = in_order ? std::vector<Vertex>() : vertices;
  for (size_t i = 0; i < remap.size(); ++i) {
    if (remap[i] != kNone) vertices[remap[i]] = in_order ? vertices[i] : copy[i];
  }
  vertices.resize(kept_places.size());
  places = std::move(kept_places);
}

// A number for each vertex, which those at one position share.
std::vector<uint32_t> PlacesOf(std::span<const Vertex> vertices) {
  std::vector<Position> positions;
  positions.reserve(vertices.size());
  for (const Vertex& vertex : vertices) {
    const auto [x, y, z] = vertex.position;
    positions.push_back({x + 0.0f, y + 0.0f, z + 0.0f});  // Turns -0 into 0.
  }
  std::vector<uint32_t> places(vertices.size());
  meshopt_generateVertexRemap(places.data(), nullptr, places.size(), positions.data(),
                              places.size(), sizeof(Position));
  return places;
}

std::vector<uint32_t> FirstAtEach(std::vector<uint32_t> places) {
  std::vector<uint32_t> first(places.empty() ? 0 : std::ranges::max(places) + 1);
  for (size_t i = places.size(); i-- > 0;) first[places[i]] = i;
  for (uint32_t& place : places) place = first[place];
  return places;
}

// The tangent points along +u and the bitangent up the image, which is along -v.
void MakeTangents(MeshData& mesh) {
  const auto set = mesh.tangent_uv_set == 0 ? &Vertex::uv0 : &Vertex::uv1;
  if (std::ranges::all_of(mesh.vertices,
                          [&](const Vertex& v) { return v.*set == std::array<float, 2>{}; })) {
    for (Vertex& vertex : mesh.vertices) {
      const auto [x, y, z] = Narrow(Wide(vertex.normal).unitOrthogonal());
      vertex.tangent = {x, y, z, 1};
    }
    return;
  }
  std::vector<Vector3d> rights(mesh.vertices.size(), Vector3d::Zero());
  std::vector<Vector3d> ups = rights;
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto at = [&](size_t k) -> const Vertex& { return mesh.vertices[mesh.indices[i + k]]; };
    const auto edge = [&](size_t k) -> Vector3d {
      return Wide(at(k).position) - Wide(at(0).position);
    };
    const auto step = [&](size_t k, int axis) -> double {
      return (at(k).*set)[axis] - (at(0).*set)[axis];
    };
    const double turn = step(1, 0) * step(2, 1) - step(2, 0) * step(1, 1);
    if (turn == 0) continue;
    const double weight = std::copysign(AreaNormal(mesh, i).norm(), turn);
    const Vector3d right = (edge(1) * step(2, 1) - edge(2) * step(1, 1)).normalized() * weight;
    const Vector3d up = (edge(1) * step(2, 0) - edge(2) * step(1, 0)).normalized() * weight;
    for (size_t k = 0; k < 3; ++k) {
      rights[mesh.indices[i + k]] += right;
      ups[mesh.indices[i + k]] += up;
    }
  }
  for (size_t i = 0; i < mesh.vertices.size(); ++i) {
    const Vector3d normal = Wide(mesh.vertices[i].normal);
    const Vector3d across = rights[i] - normal * normal.dot(rights[i]);
    const Vector3d tangent = across.isZero(0) ? normal.unitOrthogonal() : across.normalized();
    const auto [x, y, z] = Narrow(tangent);
    mesh.vertices[i].tangent = {x, y, z, normal.cross(tangent).dot(ups[i]) < 0 ? -1.0f : 1.0f};
  }
}

}  // namespace

uint16_t ColorChannel(float value) {
  return value > 0 ? static_cast<uint16_t>(std::lround(std::min(value, 1.0f) * 0xffff)) : 0;
}

void CheckTriangleCount(uint64_t triangles) {
  limits::triangles.Check(triangles, "the model has {} triangles or more");
}

void Validate(const MeshData& mesh) {
  if (mesh.indices.size() % 3 != 0) {
    Reject("there are {} corners, which is not three a triangle", mesh.indices.size());
  }
  for (size_t i = 0; i < mesh.indices.size(); ++i) {
    if (mesh.indices[i] < mesh.vertices.size()) continue;
    Reject("index {} is {}, but there are {} vertices", i, mesh.indices[i], mesh.vertices.size());
  }
  for (size_t i = 0; i < mesh.vertices.size(); ++i) {
    const auto check = [&](std::span<const float> values, const char* what) {
      for (const float value : values) {
        if (std::abs(value) <= limits::kMagnitude) continue;
        Reject("the {} of vertex {} holds {}; it must be finite and at most {:g} in size", what, i,
               value, limits::kMagnitude);
      }
    };
    check(mesh.vertices[i].position, "position");
    check(mesh.vertices[i].normal, "normal");
    check(mesh.vertices[i].tangent, "tangent");
    check(mesh.vertices[i].uv0, "texture coordinate");
    check(mesh.vertices[i].uv1, "texture coordinate");
  }
}

std::vector<uint32_t> Weld(std::span<const Vertex> vertices) {
  return FirstAtEach(PlacesOf(vertices));
}

void SmoothNormals(MeshData& mesh) {
  std::vector<Vector3d> sums(mesh.vertices.size(), Vector3d::Zero());
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    const Vector3d normal = AreaNormal(mesh, i);
    for (size_t k = 0; k < 3; ++k) sums[mesh.indices[i + k]] += normal;
  }
  for (size_t i = 0; i < sums.size(); ++i)
    mesh.vertices[i].normal =
        Narrow(sums[i].allFinite() ? sums[i].normalized() : Vector3d::UnitZ());
}

std::vector<uint32_t> Complete(MeshData& mesh, bool merge) {
  const bool rigid = mesh.origins.empty();
  if (rigid) DropDegenerates(mesh);
  if (mesh.indices.empty()) return {};
  std::vector<uint32_t> places = merge ? PlacesOf(mesh.vertices) : std::vector<uint32_t>();
  if (!mesh.has_normals) Unshare(mesh, places);
  CompleteNormals(mesh);
  if (rigid && merge) MergeEqualVertices(mesh, places);
  if (!mesh.has_tangents || !mesh.has_normals) MakeTangents(mesh);
  mesh.has_normals = mesh.has_tangents = true;
  return FirstAtEach(std::move(places));
}

bool IsClosed(const MeshData& mesh, std::span<const uint32_t> weld) {
  std::vector<uint32_t> shell(weld.size());
  std::iota(shell.begin(), shell.end(), 0);
  const auto root = [&](uint32_t i) {
    while (shell[i] != i) i = shell[i] = shell[shell[i]];
    return i;
  };
  // Edges that are each crossed both ways cancel in a sum of hashes, and no others do.
  uint64_t unmatched = 0;
  for (size_t i = 0; i < mesh.indices.size(); ++i) {
    const uint32_t a = weld[mesh.indices[i]];
    const uint32_t b = weld[mesh.indices[i % 3 == 2 ? i - 2 : i + 1]];
    unmatched += Hash(std::array{a, b}) - Hash(std::array{b, a});
    shell[root(a)] = root(b);
  }
  if (unmatched != 0) return false;

  std::vector<double> volume(weld.size());
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    const uint32_t id = root(weld[mesh.indices[i]]);
    volume[id] += AreaNormal(mesh, i).dot(Wide(mesh.vertices[mesh.indices[i]].position) -
                                          Wide(mesh.vertices[id].position));
  }
  return std::all_of(volume.begin(), volume.end(), [](double v) { return v >= 0; });
}

}  // namespace farlight
