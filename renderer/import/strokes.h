// Points and lines have no size, so they become small solids, which every engine and output sees
// alike. Their vertices keep the attributes of those that they come from.
#pragma once

#include <span>

#include "renderer/import/mesh_data.h"

namespace farlight {

/// A tetrahedron for each, in a cube twice as wide as the points are apart, and at most 1/80 of the
/// cloud's diagonal.
MeshData PointsAsTriangles(const MeshData& mesh, std::span<const uint32_t> points);

/// A square tube for each pair of ends, a tenth as wide as their mean length, but from 1/400 to
/// 1/80 of the diagonal.
MeshData LinesAsTriangles(const MeshData& mesh, std::span<const uint32_t> ends);

}  // namespace farlight
