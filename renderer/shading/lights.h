// How the light of a lamp falls off.
#pragma once

#include "renderer/shading/portable.h"

SHADING_BEGIN

// Lux for each candela at distance d, given the coefficients [c, l, q].
SHADING_FN float DistanceFalloff(vec3 attenuation, float d) {
  return 1.0f / max(attenuation.x + d * (attenuation.y + d * attenuation.z), 1e-12f);
}

// Returns the scale and offset that ConeFalloff takes, for a half angle in radians. The edge fades
// over 1 % of the angle, evenly about it, so that it does not show steps.
SHADING_FN vec2 ConeEdge(float half_angle) {
  float width = max(0.01f * half_angle * sin(half_angle), 1e-6f);
  return vec2(1.0f / width, 0.5f - cos(half_angle) / width);
}

// 1 inside a spot's cone and 0 outside, at an angle from its axis with this cosine.
SHADING_FN float ConeFalloff(vec2 edge, float cosine) { return Saturate(cosine * edge.x + edge.y); }

SHADING_END
