#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "renderer/scene/mesh.h"

namespace farlight {

/// A triangle's corner: at the position of one input vertex, with the attributes of another.
struct Corner {
  uint32_t position = 0;
  uint32_t attributes = 0;
};

struct SimplifiedLevel {
  std::vector<Corner> corners;  ///< Three a triangle.
  float error = 0;
};

/// Past this many, a mesh costs so much to prepare that it gets fewer levels.
inline constexpr size_t kManyTriangles = 200'000;

/// Returns ever coarser versions of a mesh, each with the largest error that it was allowed.
///
/// No input vertex ends farther than that error from the surface, nor probes on each new edge and
/// triangle from the input. Textures may slide by twice as much, and changes of normal and colour
/// count by the area that they cover. meshoptimizer's simplifier is not used because it bounds only
/// a mean of the distance, knows no attributes, and locks vertices where seams meet.
///
/// `weld[i]` is the first vertex at the position of vertex i.
std::vector<SimplifiedLevel> Simplify(std::span<const Vertex> vertices,
                                      std::span<const uint32_t> weld,
                                      std::span<const uint32_t> indices);

}  // namespace farlight
