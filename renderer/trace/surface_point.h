#pragma once

#include "renderer/trace/bsdf.h"
#include "renderer/trace/stage.h"

namespace farlight::trace {

/// Where a ray has met a surface, and the material there. Normals are on the ray's side.
struct SurfacePoint {
  vec3 position;
  vec3 face;    ///< The triangle's normal.
  vec3 normal;  ///< For shading. The ray never lies behind it.
  float slack;  ///< A ray that leaves must start this far off the triangle.
  bool front;
  shading::SurfaceMaterial material;
  GlassPart glass;

  vec3 Off(vec3 direction) const { return position + face * std::copysign(slack, dot(face, direction)); }
};

/// With `jitter`, each texture is read at one texel, which is right on average and cheaper.
SurfacePoint ReadSurface(const Stage& stage, vec3 direction, const rays::Hit& hit, const vec2* jitter);

/// The radiance that a point of a surface gives off by itself, from a side that shows.
vec3 Glow(const Surface& surface, uint32_t triangle, vec2 weights);

}  // namespace farlight::trace
