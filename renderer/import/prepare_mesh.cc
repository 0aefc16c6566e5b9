#include "renderer/import/prepare_mesh.h"

#include <meshoptimizer.h>
#include <tbb/parallel_invoke.h>

#include "renderer/core/digest.h"
#include "renderer/import/simplify.h"
#include "renderer/scene/deform.h"

namespace farlight {
namespace {

template <typename VertexType>
class ChainBuilder {
 public:
  // Orders triangles and vertices for the device's caches, and leaves out unused vertices.
  void Add(const std::vector<VertexType>& vertices, const std::vector<uint32_t>& indices,
           float error) {
    const Lod& lod = lods_.emplace_back(Lod{static_cast<uint32_t>(indices_.size()),
                                            static_cast<uint32_t>(indices.size()),
                                            static_cast<uint32_t>(vertices_.size()), error});
    indices_.resize(indices_.size() + indices.size());
    vertices_.resize(vertices_.size() + vertices.size());
    uint32_t* added = &indices_[lod.first_index];
    meshopt_optimizeVertexCacheFifo(added, indices.data(), indices.size(), vertices.size(), 32);
    // Patches that face outward go first, as they tend to hide the rest.
    meshopt_optimizeOverdraw(added, added, indices.size(),
                             reinterpret_cast<const float*>(vertices.data()), vertices.size(),
                             sizeof(VertexType), 1.05f);
    vertices_.resize(lod.base_vertex + meshopt_optimizeVertexFetch(
                                           &vertices_[lod.base_vertex], added, indices.size(),
                                           vertices.data(), vertices.size(), sizeof(VertexType)));
  }

  // The exact mesh, and then a vertex for each distinct corner of each level.
  template <typename VertexAt>
  void AddAll(const std::vector<VertexType>& vertices, const std::vector<uint32_t>& indices,
              const std::vector<SimplifiedLevel>& levels, VertexAt vertex_at) {
    std::vector<std::pair<std::vector<VertexType>, std::vector<uint32_t>>> meshes(levels.size());
    size_t vertex_count = vertices.size();
    size_t index_count = indices.size();
    for (size_t k = 0; k < levels.size(); ++k) {
      const std::vector<Corner>& corners = levels[k].corners;
      auto& [distinct, places] = meshes[k];
      places.resize(corners.size());
      distinct.resize(meshopt_generateVertexRemap(places.data(), nullptr, corners.size(),
                                                  corners.data(), corners.size(), sizeof(Corner)));
      for (size_t i = 0; i < corners.size(); ++i) distinct[places[i]] = vertex_at(corners[i]);
      vertex_count += distinct.size();
      index_count += places.size();
    }
    vertices_.reserve(vertex_count);
    indices_.reserve(index_count);
    Add(vertices, indices, 0);
    for (size_t k = 0; k < levels.size(); ++k)
      Add(meshes[k].first, meshes[k].second, levels[k].error);
  }

  LodChain<VertexType> Finish() const { return {vertices_, indices_, lods_}; }

 private:
  std::vector<VertexType> vertices_;
  std::vector<uint32_t> indices_;
  std::vector<Lod> lods_;
};

struct Chains {
  ChainBuilder<Vertex> shaded;
  ChainBuilder<Position> welded;
};

// The mesh with one vertex a position, and no attributes.
MeshData Bare(const MeshData& mesh, const std::vector<uint32_t>& weld) {
  MeshData bare;
  std::vector<uint32_t> places(weld.size(), ~0U);
  bare.indices.reserve(mesh.indices.size());
  for (const uint32_t index : mesh.indices) {
    uint32_t& place = places[weld[index]];
    if (place == ~0U) {
      place = bare.vertices.size();
      bare.vertices.push_back({.position = mesh.vertices[weld[index]].position});
    }
    bare.indices.push_back(place);
  }
  return bare;
}

std::vector<Position> PositionsOf(const MeshData& mesh) {
  std::vector<Position> positions;
  positions.reserve(mesh.vertices.size());
  for (const Vertex& vertex : mesh.vertices) positions.push_back(vertex.position);
  return positions;
}

void AddShaded(const MeshData& mesh, const std::vector<SimplifiedLevel>& levels,
               ChainBuilder<Vertex>& chain) {
  chain.AddAll(mesh.vertices, mesh.indices, levels, [&](Corner corner) {
    Vertex vertex = mesh.vertices[corner.attributes];
    vertex.position = mesh.vertices[corner.position].position;
    return vertex;
  });
}

// The levels are of `source`.
void AddWelded(const MeshData& bare, const MeshData& source, std::vector<SimplifiedLevel> levels,
               ChainBuilder<Position>& chain) {
  for (SimplifiedLevel& level : levels) {
    for (Corner& corner : level.corners) corner.attributes = 0;
  }
  chain.AddAll(PositionsOf(bare), bare.indices, levels,
               [&](Corner corner) { return source.vertices[corner.position].position; });
}

void BuildChains(const MeshData& mesh, const std::vector<uint32_t>& weld, Chains& chains) {
  const auto simplified = [&] { return Simplify(mesh.vertices, weld, mesh.indices); };
  if (mesh.indices.size() / 3 > kManyTriangles) {
    const std::vector<SimplifiedLevel> levels = simplified();
    return tbb::parallel_invoke([&] { AddShaded(mesh, levels, chains.shaded); },
                                [&] { AddWelded(Bare(mesh, weld), mesh, levels, chains.welded); });
  }
  // Without attributes to keep, it gets simpler.
  tbb::parallel_invoke([&] { AddShaded(mesh, simplified(), chains.shaded); },
                       [&] {
                         const MeshData bare = Bare(mesh, weld);
                         AddWelded(bare, bare,
                                   Simplify(bare.vertices, Weld(bare.vertices), bare.indices),
                                   chains.welded);
                       });
}

void Measure(Mesh& mesh) {
  mesh.key = HashSpan(mesh.shaded.indices, HashSpan(mesh.shaded.vertices));
  for (const Vertex& vertex : mesh.shaded.vertices) {
    mesh.bounds.extend(Eigen::Vector3f(vertex.position.data()));
  }
}

std::shared_ptr<const Mesh> Assemble(const MeshData& exact,
                                     const std::shared_ptr<HeapStorage<Chains>>& storage) {
  auto mesh = std::make_shared<Mesh>(Mesh{.shaded = storage->contents.shaded.Finish(),
                                          .welded = storage->contents.welded.Finish(),
                                          .closed = exact.closed,
                                          .has_colors = exact.has_colors,
                                          .storage = storage});
  Measure(*mesh);
  return mesh;
}

}  // namespace

std::shared_ptr<const Mesh> PrepareMesh(MeshData mesh) {
  if (mesh.scattered) return PrepareDeformedMesh(std::move(mesh));
  Validate(mesh);
  const std::vector<uint32_t> weld = Complete(mesh);
  if (mesh.indices.empty()) return nullptr;
  const auto storage = std::make_shared<HeapStorage<Chains>>();
  tbb::parallel_invoke([&] { BuildChains(mesh, weld, storage->contents); },
                       [&] { mesh.closed = IsClosed(mesh, weld); });
  return Assemble(mesh, storage);
}

std::shared_ptr<const Mesh> PrepareMesh(std::vector<MeshLevel> levels) {
  const auto storage = std::make_shared<HeapStorage<Chains>>();
  for (auto& [mesh, error] : levels) {
    const std::vector<uint32_t> weld = Complete(mesh);
    storage->contents.shaded.Add(mesh.vertices, mesh.indices, error);
    mesh.closed = IsClosed(mesh, weld);
    const MeshData bare = Bare(mesh, weld);
    storage->contents.welded.Add(PositionsOf(bare), bare.indices, error);
  }
  return Assemble(levels.front().mesh, storage);
}

std::shared_ptr<const Mesh> PrepareDeformedMesh(MeshData mesh) {
  Validate(mesh);
  Complete(mesh, /*merge=*/false);
  if (mesh.indices.empty()) return nullptr;
  return MakeDeformedMesh({.closed = mesh.closed, .has_colors = mesh.has_colors},
                          std::move(mesh.vertices), std::move(mesh.indices));
}

}  // namespace farlight
