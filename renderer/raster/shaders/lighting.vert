#define VARYING_BLOCK out
#include "renderer/raster/shaders/full_screen.glsl"
#include "renderer/raster/shaders/lighting_block.glsl"

layout(binding = UNIT_GBUFFER) uniform usampler2DRect gbuffer;

void main() {
  v_pixel = CoverViewport(vec2(textureSize(gbuffer)));
  v_surroundings = block_surroundings;
#if !LISTED && LIGHTS
  for (int i = 0; i < kPassedLights; ++i) v_lights[i] = block_lights[i];
#endif
}
