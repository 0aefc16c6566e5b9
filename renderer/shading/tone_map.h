// Curves from exposed radiance to linear display colour between 0 and 1.
#pragma once

#include "renderer/shading/color.h"

SHADING_BEGIN

// The Khronos PBR Neutral specification.
SHADING_FN vec3 ToneMapNeutral(vec3 color) {
  const float kFresnel = 0.04f;
  const float kKnee = 0.8f - kFresnel;
  const float kDesaturation = 0.15f;
  float least = min(min(min(color.x, color.y), color.z), 2.0f * kFresnel);
  vec3 lowered = color - vec3(least - least * least / (4.0f * kFresnel));
  // Below the knee, `peak` and `shown` both equal it, which leaves the colour as it is.
  float peak = max(max(max(lowered.x, lowered.y), lowered.z), kKnee);
  float shown = 1.0f - Square(1.0f - kKnee) / (peak + 1.0f - 2.0f * kKnee);
  float saturation = 1.0f / (kDesaturation * (peak - shown) + 1.0f);
  return mix(vec3(shown), lowered * (shown / peak), saturation);
}

// Lottes 2016, x^a / (b x^(a d) + c), with VTK's Uncharted 2 presets: a = 1.1759, d = 0.9746, and
// b and c such that 0.18 stays as it is and 6.3704 becomes 1. This is a minimax fit of that curve,
// within 0.02 of an 8-bit level and much cheaper than its powers.
SHADING_FN vec3 ToneMapFilmic(vec3 color) {
  vec3 x = min(color, 6.3704f);
  vec3 s = sqrt(x);
  return x * (0.2847023f + 20.8121f * x + 12.58137f * s) /
         (1.0f + x * (5.590572f + 17.84244f * x) + s * (13.14005f + 15.85827f * x));
}

// Stephen Hill's fit of the ACES reference rendering and sRGB output transforms.
SHADING_FN vec3 ToneMapAces(vec3 color) {
  vec3 x = vec3(dot(vec3(0.59719f, 0.35458f, 0.04823f), color),
                dot(vec3(0.07600f, 0.90834f, 0.01566f), color),
                dot(vec3(0.02840f, 0.13383f, 0.83777f), color));
  vec3 y = (x * (x + 0.0245786f) - 0.000090537f) / (x * (0.983729f * x + 0.432951f) + 0.238081f);
  return clamp(vec3(dot(vec3(1.60475f, -0.53108f, -0.07367f), y),
                    dot(vec3(-0.10208f, 1.10813f, -0.00605f), y),
                    dot(vec3(-0.00327f, -0.07276f, 1.07602f), y)),
               0.0f, 1.0f);
}

SHADING_FN vec3 ToneMapNone(vec3 color) { return min(color, 1.0f); }

// It undoes the sRGB curve that follows.
SHADING_FN vec3 ToneMapDirect(vec3 color) { return LinearFromSrgb(min(color, 1.0f)); }

SHADING_END
