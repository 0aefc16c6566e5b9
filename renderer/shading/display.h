// From radiance to the `color` output: OverBackground(a tone map of Exposed(light)).
#pragma once

#include "renderer/shading/color.h"
#include "renderer/shading/tone_map.h"

SHADING_BEGIN

// On the nearest 8-bit level, so that it comes back unchanged.
SHADING_FN vec3 LinearBackground(vec3 srgb) {
  return LinearFromSrgb(floor(srgb * 255.0f + 0.5f) / 255.0f);
}

// `light` is radiance times coverage, and coverage.
SHADING_FN vec3 Exposed(vec4 light, vec3 exposure) {
  return clamp(vec3(light) * (exposure / max(light.w, 1e-6f)), 0.0f, 1e15f);
}

// Returns sRGB.
SHADING_FN vec3 OverBackground(vec3 shown, float coverage, vec3 background) {
  return SrgbFromLinear(background + (shown - background) * coverage);
}

SHADING_END
