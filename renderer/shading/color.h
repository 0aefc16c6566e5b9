// Linear Rec. 709 colour and its sRGB encoding (IEC 61966-2-1).
#pragma once

#include "renderer/shading/portable.h"

SHADING_BEGIN

SHADING_FN float Luminance(vec3 color) { return dot(color, vec3(0.2126f, 0.7152f, 0.0722f)); }

SHADING_FN float SrgbFromLinear(float x) {
  return x <= 0.0031308f ? 12.92f * x : 1.055f * pow(x, 1.0f / 2.4f) - 0.055f;
}

SHADING_FN float LinearFromSrgb(float x) {
  return x <= 0.04045f ? x / 12.92f : pow((x + 0.055f) / 1.055f, 2.4f);
}

SHADING_FN vec3 SrgbFromLinear(vec3 color) {
  return vec3(SrgbFromLinear(color.x), SrgbFromLinear(color.y), SrgbFromLinear(color.z));
}

SHADING_END
