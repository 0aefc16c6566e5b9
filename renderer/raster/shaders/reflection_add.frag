// Gives each sample the gain of reflection.frag, if that was found on its own surface.
#define VARYING_BLOCK in
#include "renderer/raster/shaders/lighting_block.glsl"
#include "renderer/raster/shaders/screen.glsl"

layout(binding = UNIT_GBUFFER) uniform usampler2DRect gbuffer;
layout(binding = UNIT_SCREEN_EFFECT) uniform sampler2DRect gains;
layout(binding = UNIT_RADIANCE) uniform sampler2DRect before;
layout(location = 0) out vec4 radiance;

void main() {
  ivec2 pixel = ivec2(v_pixel);
  vec4 gain = texelFetch(gains, EffectTexel(RayThrough(pixel + 0.5)));
  bool same = abs(DepthOf(texelFetch(gbuffer, pixel)) - gain.w) < 0.02 * gain.w;
  radiance = texelFetch(before, pixel);
  if (same) radiance.rgb = max(radiance.rgb + gain.rgb, 0);
}
