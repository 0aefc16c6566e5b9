// All the blended layers of a pixel as one, with premultiplied coverage.
#include "renderer/raster/shaders/bindings.h"

layout(binding = UNIT_BLEND_SUM) uniform sampler2DRect sums;
layout(binding = UNIT_BLEND_CLEAR) uniform sampler2DRect clears;
layout(location = 0) out vec4 layer;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 sum = texelFetch(sums, pixel);
  layer = vec4(sum.rgb / max(sum.a, 1e-20), 1) * (1 - texelFetch(clears, pixel).x);
}
