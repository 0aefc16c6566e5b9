#include "renderer/raster/shaders/screen_block.glsl"

layout(binding = UNIT_GAINS) uniform sampler2DRect gains;

// What effects.frag found for a point of the part that is being drawn: radiance to add, and before
// that a factor.
vec4 GainAt(vec2 pixel) {
  return texelFetch(
      gains, clamp(ivec2(pixel * gain_map.xy + gain_map.zw), ivec2(0), textureSize(gains) - 1));
}
