#pragma once

#include <Eigen/Geometry>
#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "renderer/core/attachment.h"

namespace farlight {

/// Whatever owns the memory that an asset's spans point into.
class Storage {
 public:
  virtual ~Storage() = default;
  /// A hint that the contents were copied to a device and will not be read again soon.
  virtual void Release() const {}
};

template <typename Contents>
struct HeapStorage : Storage {
  Contents contents;
};

using Position = std::array<float, 3>;

struct Vertex {
  Position position{};
  std::array<float, 3> normal{};
  std::array<float, 4> tangent{};  ///< The fourth is +1 or -1: bitangent = normal x tangent * w.
  std::array<float, 2> uv0{};
  std::array<float, 2> uv1{};
  std::array<uint16_t, 4> color{0xffff, 0xffff, 0xffff, 0xffff};  ///< Linear RGBA.

  bool operator==(const Vertex&) const = default;
};

/// One level of detail: a run of triangles.
struct Lod {
  uint32_t first_index = 0;
  uint32_t index_count = 0;
  uint32_t base_vertex = 0;  ///< Added to each index.
  float error = 0;           ///< How far it strays from level 0, in the mesh's units.
};

/// Triangles, counter-clockwise from the front, at rising levels of error. Level 0 is exact.
template <typename VertexType>
struct LodChain {
  std::span<const VertexType> vertices;
  std::span<const uint32_t> indices;
  std::span<const Lod> lods;
};

/// Immutable, validated geometry with at least one triangle.
struct Mesh {
  uint64_t key = 0;  ///< Follows from the contents, so it orders meshes alike in every run.
  LodChain<Vertex> shaded;
  LodChain<Position> welded;  ///< The same surface with one vertex a position, for depth alone.
  Eigen::AlignedBox3f bounds;
  bool closed = false;    ///< Watertight and facing outward: no back face shows from outside.
  bool deformed = false;  ///< `closed` is then that of its first shape, which it may have lost.
  bool has_colors = false;
  std::shared_ptr<const Storage> storage;
  Attachment ray_tree;

  /// Of level 0.
  size_t triangles() const { return shaded.lods[0].index_count / 3; }
  const Vertex& Corner(size_t triangle, int corner) const {
    return shaded.vertices[shaded.indices[3 * triangle + corner]];
  }
};

}  // namespace farlight
