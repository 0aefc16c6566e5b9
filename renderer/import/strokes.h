// Points and lines have no size, so they become small solids, which every engine and output sees
// alike. Their vertices keep the attributes of those that they come from.
#pragma once

#include <span>

#include "renderer/import/mesh_data.h"

namespace farlight {

/// A tetrahedron for each, about as wide as the points are apart but no wider than a line.
MeshData PointsAsTriangles(const MeshData& mesh, std::span<const uint32_t> points);

/// A square tube for each pair of ends, as wide as 1/200 of the mesh's diagonal.
MeshData LinesAsTriangles(const MeshData& mesh, std::span<const uint32_t> ends);

}  // namespace farlight
