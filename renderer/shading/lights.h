// How the light of a lamp falls off.
#pragma once

#include "renderer/shading/directions.h"

SHADING_BEGIN

// Lux for each candela at distance d, given the coefficients [c, l, q].
SHADING_FN float DistanceFalloff(vec3 attenuation, float d) {
  return 1.0f / max(attenuation.x + d * (attenuation.y + d * attenuation.z), 1e-12f);
}

// How a light fades out toward its range, as KHR_lights_punctual has it.
SHADING_FN float RangeFalloff(float inverse_range, float d) {
  return max(1.0f - Square(Square(d * inverse_range)), 0.0f);
}

// Returns the scale and offset that ConeFalloff takes, for half angles in radians. A sharp edge
// fades over 0.7 % of the angle, and is at half strength on it, so that it does not show steps.
SHADING_FN vec2 ConeEdge(float inner, float outer) {
  float sharp = max(0.007f * outer * sin(outer), 1e-6f);
  float width = max(cos(inner) - cos(outer), sharp);
  return vec2(1.0f / width, Select(width > sharp, 0.0f, 0.7071f) - cos(outer) / width);
}

// 1 inside a spot's inner cone and 0 outside its outer one, at an angle from its axis with this
// cosine. The curve between is that of KHR_lights_punctual.
SHADING_FN float ConeFalloff(vec2 edge, float cosine) {
  return Square(Saturate(cosine * edge.x + edge.y));
}

// A profile has a column for each 2.5 degrees from +x toward -y, and a row for each half degree
// from +z. Both ends of each range have one.
SHADING_CONST int kProfileColumns = 145;
SHADING_CONST int kProfileRows = 361;

// The column and row of a direction.
SHADING_FN vec2 ProfilePoint(vec3 d) {
  float turns = Angle(-d.y, d.x) / (2.0f * kPi);
  return vec2(144.0f * Select(turns < 0.0f, turns + 1.0f, turns),
              360.0f / kPi * Angle(sqrt(d.x * d.x + d.y * d.y), d.z));
}

SHADING_END
