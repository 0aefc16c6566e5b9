// All the blended layers of a pixel as one.
#include "renderer/raster/shaders/bindings.h"

layout(binding = UNIT_BLEND_SUM) uniform sampler2DRect sums;
layout(binding = UNIT_BLEND_CLEAR) uniform sampler2DRect clears;
layout(location = 0, index = 0) out vec4 layer;  // With premultiplied coverage.
layout(location = 0, index = 1) out vec4 clear;  // Multiplies what lies behind.

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 sum = texelFetch(sums, pixel);
  clear = texelFetch(clears, pixel);
  layer = vec4(sum.rgb / max(sum.a, 1e-20), 1) * (1 - clear.a);
}
