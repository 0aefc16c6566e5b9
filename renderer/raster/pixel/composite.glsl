// Lays all the blended layers of a pixel, as one, over its radiance.
#pragma once

#include "renderer/raster/pixel/dialect.glsl"

INPUT(sampler2DRect, blend_sums, UNIT_BLEND_SUM);
INPUT(sampler2DRect, blend_clears, UNIT_BLEND_CLEAR);

void CompositeLayers(vec2 pixel) {
  vec4 sum = Beside(blend_sums, pixel, 0, 0);
  vec4 clear = Beside(blend_clears, pixel, 0, 0);
  Write(vec4(vec3(sum) / max(sum.w, 1e-20), 1) * (1 - clear.w) + Written() * clear);
}
