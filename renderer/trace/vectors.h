// The tracer works in the shading code's own vector types.
#pragma once

#include <cmath>

#include "renderer/rays/ray_scene.h"
#include "renderer/shading/color.h"

namespace farlight::trace {

using rays::ToVec3;
using shading::kPi, shading::Luminance, shading::Square;
using shading::vec2, shading::vec3, shading::vec4;

inline constexpr float kAlmostOne = 0x1.fffffep-1f;

inline float MaxOf(vec3 v) { return std::max({v.x, v.y, v.z}); }

inline float SafeRoot(float x) { return std::sqrt(std::max(x, 0.0f)); }

/// Three axes at right angles, about a unit z (Duff et al. 2017).
struct Basis {
  explicit Basis(vec3 axis) : z(axis) {
    const float sign = std::copysign(1.0f, z.z);
    const float a = -1 / (sign + z.z);
    const float b = z.x * z.y * a;
    x = {1 + sign * z.x * z.x * a, sign * b, -sign * z.x};
    y = {b, sign + z.y * z.y * a, -z.y};
  }

  vec3 Out(vec3 local) const { return x * local.x + y * local.y + z * local.z; }
  vec3 In(vec3 v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }

  vec3 x{};
  vec3 y{};
  vec3 z;
};

}  // namespace farlight::trace
