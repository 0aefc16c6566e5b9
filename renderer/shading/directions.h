// Maps between directions and squares.
#pragma once

#include "renderer/shading/portable.h"

SHADING_BEGIN

// Unfolds the sphere as an octahedron onto [-1, 1]^2, with +z in the middle (Cigolle et al. 2014).
// The direction need not have unit length.
SHADING_FN vec2 OctahedralFromDirection(vec3 d) {
  vec2 p = vec2(d.x, d.y) / (abs(d.x) + abs(d.y) + abs(d.z));
  vec2 folded = vec2(1.0f - abs(p.y), 1.0f - abs(p.x));
  return Select(
      d.z >= 0.0f, p,
      vec2(Select(p.x < 0.0f, -folded.x, folded.x), Select(p.y < 0.0f, -folded.y, folded.y)));
}

SHADING_FN vec3 DirectionFromOctahedral(vec2 p) {
  float z = 1.0f - abs(p.x) - abs(p.y);
  float fold = max(-z, 0.0f);
  return normalize(vec3(Select(p.x < 0.0f, p.x + fold, p.x - fold),
                        Select(p.y < 0.0f, p.y + fold, p.y - fold), z));
}

// atan2, within 2e-5 (Abramowitz and Stegun 4.4.47), at half the cost of the built-in.
SHADING_FN float Angle(float y, float x) {
  float t = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-30f);
  float s = t * t;
  float angle =
      t * (0.9998660f + s * (-0.3302995f + s * (0.1801410f + s * (-0.0851330f + s * 0.0208351f))));
  angle = Select(abs(y) > abs(x), 0.5f * kPi - angle, angle);
  angle = Select(x < 0.0f, kPi - angle, angle);
  return Select(y < 0.0f, -angle, angle);
}

// A latitude-longitude map has (0, 0) at its top left. Its top is +z, its centre +x, and a quarter
// of the way across is +y.
SHADING_FN vec2 LatLongFromDirection(vec3 d) {
  return vec2(0.5f - Angle(d.y, d.x) / (2.0f * kPi), Angle(sqrt(d.x * d.x + d.y * d.y), d.z) / kPi);
}

SHADING_FN vec3 DirectionFromLatLong(vec2 uv) {
  float longitude = (0.5f - uv.x) * (2.0f * kPi);
  float radius = sin(uv.y * kPi);
  return vec3(radius * cos(longitude), radius * sin(longitude), cos(uv.y * kPi));
}

// From the pole at -z, onto the plane z = 0. The direction need not have unit length.
SHADING_FN vec2 Stereographic(vec3 d) {
  return vec2(d.x, d.y) / max(sqrt(dot(d, d)) + d.z, 1e-20f);
}

SHADING_END
