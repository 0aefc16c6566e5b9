// Linear Rec. 709 colour and its sRGB encoding (IEC 61966-2-1).
#pragma once

#include "renderer/shading/portable.h"

SHADING_BEGIN

SHADING_CONST vec3 kLuminance = vec3(0.2126f, 0.7152f, 0.0722f);

SHADING_FN float Luminance(vec3 color) { return dot(color, kLuminance); }

// For x up to 1. The quotient is a minimax fit of 1.055 x^(1/2.4) - 0.055, within 0.005 of an
// 8-bit level and much cheaper than the power.
SHADING_FN float SrgbFromLinear(float x) {
  float s = sqrt(x);
  float curve = (-0.04714583f + 10.59239f * x + s * (1.345024f + 4.352916f * x)) /
                (1.0f + 6.055358f * x + 9.187537f * s);
  return Select(x <= 0.0031308f, 12.92f * x, curve);
}

SHADING_FN float LinearFromSrgb(float x) {
  return Select(x <= 0.04045f, x / 12.92f, pow((x + 0.055f) / 1.055f, 2.4f));
}

SHADING_FN vec3 SrgbFromLinear(vec3 color) {
  return vec3(SrgbFromLinear(color.x), SrgbFromLinear(color.y), SrgbFromLinear(color.z));
}

SHADING_FN vec3 LinearFromSrgb(vec3 color) {
  return vec3(LinearFromSrgb(color.x), LinearFromSrgb(color.y), LinearFromSrgb(color.z));
}

SHADING_END
