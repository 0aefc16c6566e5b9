#pragma once

#include "renderer/raster/pixel/screen.glsl"

INPUT(sampler2DRect, gains, UNIT_GAINS);

// Changes `light` by what effects.glsl found for a point of the part that is being drawn.
vec4 WithGain(vec4 light, vec2 pixel) {
  vec2 at = vec2(RayThrough(screen.gain_map, pixel));
  // A little of the neighbours stands in for the samples that were not looked at.
  vec4 gain = 0.5 * (Bilinear(gains, at + 0.2) + Bilinear(gains, at - 0.2));
  return vec4(vec3(light) * gain.w + vec3(gain) * light.w, light.w);
}

void ApplyGain(vec2 pixel) {
  vec4 light = Written();
  Write(Select(HasSurface(Beside(gbuffer, pixel, 0, 0)), WithGain(light, pixel), light));
}
