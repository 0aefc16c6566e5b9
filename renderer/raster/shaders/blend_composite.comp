#include "renderer/raster/shaders/bindings.h"
#include "renderer/raster/shaders/gbuffer.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(std140, binding = BLOCK_COMPOSITE) uniform Composite { ivec4 rect; };
layout(binding = UNIT_BLEND_SUM) uniform sampler2D sums;
layout(binding = UNIT_BLEND_CLEAR) uniform sampler2D clears;
layout(binding = 0, rgba32f) uniform image2D radiance;
layout(binding = 1, rgba32ui) uniform uimage2D gbuffer;

void main() {
  if (any(greaterThanEqual(ivec2(gl_GlobalInvocationID.xy), rect.zw))) return;
  ivec2 pixel = rect.xy + ivec2(gl_GlobalInvocationID.xy);
  vec4 sum = texelFetch(sums, pixel, 0);
  if (sum.a == 0) return;
  float clear = texelFetch(clears, pixel, 0).x;
  imageStore(radiance, pixel, mix(vec4(sum.rgb / sum.a, 1), imageLoad(radiance, pixel), clear));
  imageStore(gbuffer, pixel, imageLoad(gbuffer, pixel) | uvec4(0, 0, 0, kBlendedTag));
}
