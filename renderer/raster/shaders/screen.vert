#define VARYING_BLOCK out
#include "renderer/raster/shaders/full_screen.glsl"
#include "renderer/raster/shaders/lighting_block.glsl"
#include "renderer/raster/shaders/screen_block.glsl"

void main() {
  CoverViewport(vec2(0));
  v_surroundings = block_surroundings;
  v_screen = block_screen;
}
