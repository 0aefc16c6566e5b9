// The parts of a material that vary over its surface.
#pragma once

#include <array>

#include "renderer/trace/vectors.h"

namespace farlight::trace {

template <typename T>
struct alignas(64) PaintOf {
  typename T::Triple color;
  typename T::Real metallic;
  typename T::Real roughness;
  typename T::Triple bump;  ///< In tangent space.
  std::array<typename T::Real, 8> unused;
};

/// With `jitter`, each texture is read at one texel, which is right on average and cheaper.
PaintOf<One> ReadPaint(const Surface& surface, uint32_t triangle, vec2 weights, const vec2* jitter);

/// The numbers of a shading::Finish, which the kernel knows as another type.
struct alignas(64) PackedFinish {
  std::array<float, 32> numbers;
};

/// What the kernel has found at a hit. Normals are on the viewer's side.
struct SeenPaint {
  vec3 color;
  float roughness;
  vec3 face;
  vec3 normal;
  vec3 v;
};

PackedFinish ReadFinish(const rays::RayScene& scene, const rays::Hit& hit, const SeenPaint& seen);

/// The share of a material's `transmission` that its texture leaves.
float ReadTransmission(const Surface& surface, uint32_t triangle, vec2 weights);

/// The radiance that a point of a surface gives off by itself, from a side that shows.
vec3 Glow(const Surface& surface, uint32_t triangle, vec2 weights);

}  // namespace farlight::trace
