#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "renderer/scene/mesh.h"

namespace farlight {

/// Triangles as a file or a user gives them, counter-clockwise from the front.
struct MeshData {
  std::vector<Vertex> vertices;
  std::vector<uint32_t> indices;
  bool has_normals = false;
  bool has_tangents = false;
  bool has_colors = false;
  bool closed = false;     ///< IsClosed of its first shape, for a mesh that is deformed.
  int tangent_uv_set = 0;  ///< The coordinates that missing tangents follow.
  bool scattered = false;  ///< It is many small solids, which cannot be simplified.
  /// If not empty, the file's vertex that each one comes from. Vertices then stay apart, and
  /// triangles stay, as a skin or a morph may part them.
  std::vector<uint32_t> origins;
};

/// Converts a colour channel, clamped to [0, 1], to Vertex::color.
uint16_t ColorChannel(float value);

/// Throws Error past the limit for one model.
void CheckTriangleCount(uint64_t triangles);

/// Throws Error unless every number is finite and every index names a vertex.
void Validate(const MeshData& mesh);

/// For each vertex, the first one at the same position.
std::vector<uint32_t> Weld(std::span<const Vertex> vertices);

/// Gives each vertex the mean normal of its triangles, by area. @pre Every index is valid.
void SmoothNormals(MeshData& mesh);

/// Drops triangles with two corners in one place, gives unit normals (flat ones if there are none)
/// and tangents. With `merge`, it may merge equal vertices, and returns the Weld of the result.
/// @pre Validate passes.
std::vector<uint32_t> Complete(MeshData& mesh, bool merge = true);

/// Whether every edge is crossed equally often each way, and every shell encloses a volume.
bool IsClosed(const MeshData& mesh, std::span<const uint32_t> weld);
inline bool IsClosed(const MeshData& mesh) { return IsClosed(mesh, Weld(mesh.vertices)); }

}  // namespace farlight
