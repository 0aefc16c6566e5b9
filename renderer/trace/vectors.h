// The tracer works in the shading code's own vector types.
#pragma once

#include <algorithm>
#include <cmath>

#include "renderer/rays/ray_scene.h"
#include "renderer/shading/color.h"

namespace farlight::trace {

using rays::ToVec3;
using shading::kPi, shading::Luminance, shading::Square;
using shading::vec2, shading::vec3, shading::vec4;

inline constexpr float kAlmostOne = 0x1.fffffep-1f;
/// Stands for the distance to a sun or the sky.
inline constexpr float kFarAway = 1e30f;

inline float MaxOf(vec3 v) { return std::max({v.x, v.y, v.z}); }

/// What the kernel reads is laid out as templates of four-byte numbers, in multiples of sixteen.
/// With these types a record holds one thing; with wide::Many, a thing for each lane.
struct One {
  using Real = float;
  using Whole = int32_t;
  using Pair = vec2;
  using Triple = vec3;
};

}  // namespace farlight::trace
