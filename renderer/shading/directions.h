// Maps between directions and squares.
#pragma once

#include "renderer/shading/portable.h"

SHADING_BEGIN

// Unfolds the sphere as an octahedron onto [-1, 1]^2, with +z in the middle (Cigolle et al. 2014).
// The direction need not have unit length.
SHADING_FN vec2 OctahedralFromDirection(vec3 d) {
  vec2 p = vec2(d.x, d.y) / (abs(d.x) + abs(d.y) + abs(d.z));
  vec2 folded = vec2(1.0f - abs(p.y), 1.0f - abs(p.x));
  return d.z >= 0.0f ? p
                     : vec2(p.x < 0.0f ? -folded.x : folded.x, p.y < 0.0f ? -folded.y : folded.y);
}

SHADING_FN vec3 DirectionFromOctahedral(vec2 p) {
  float z = 1.0f - abs(p.x) - abs(p.y);
  float fold = max(-z, 0.0f);
  return normalize(
      vec3(p.x < 0.0f ? p.x + fold : p.x - fold, p.y < 0.0f ? p.y + fold : p.y - fold, z));
}

// A latitude-longitude map has (0, 0) at its top left. Its top is +z, its centre +x, and a quarter
// of the way across is +y.
SHADING_FN vec2 LatLongFromDirection(vec3 d) {
  return vec2(0.5f - atan(d.y, d.x) / (2.0f * kPi), atan(sqrt(d.x * d.x + d.y * d.y), d.z) / kPi);
}

SHADING_FN vec3 DirectionFromLatLong(vec2 uv) {
  float longitude = (0.5f - uv.x) * (2.0f * kPi);
  float radius = sin(uv.y * kPi);
  return vec3(radius * cos(longitude), radius * sin(longitude), cos(uv.y * kPi));
}

SHADING_END
