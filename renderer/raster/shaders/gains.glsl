#include "renderer/raster/shaders/screen_block.glsl"

layout(binding = UNIT_GAINS) uniform sampler2DRect gains;

// What effects.frag found for a point of the part that is being drawn: radiance to add, and before
// that a factor.
vec4 GainAt(vec2 pixel) {
  vec2 at = pixel * gain_map.xy + gain_map.zw;
  // A little of the neighbours stands in for the samples that were not looked at.
  return (texture(gains, at + 0.3) + texture(gains, at - 0.3)) / 2;
}
