#include "renderer/raster/shaders/bindings.h"
#include "renderer/raster/shaders/full_screen.glsl"

layout(std140, binding = BLOCK_RESOLVE) uniform Resolve {
  vec4 background;
  vec3 exposure;
  float crease;
  vec2 size;
};

// Flat inputs are cheaper than uniforms on llvmpipe. display.glsl says what they hold.
noperspective out vec2 v_pixel;
flat out vec3 v_background;
flat out vec3 v_exposure;
flat out float v_crease;

void main() {
  v_pixel = CoverViewport(size);
  v_background = background.rgb;
  v_exposure = exposure;
  v_crease = crease;
}
