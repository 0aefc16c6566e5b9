#include "renderer/raster/shaders/bindings.h"

layout(std140, binding = BLOCK_SCREEN) uniform Screen {
  vec4 block_screen[2];
  vec4 gain_map;  // From a pixel of the part that is being drawn to a texel of the gains.
};

// screen.vert passes them on, as flat inputs are cheaper than uniforms on llvmpipe.
#ifdef VARYING_BLOCK
flat VARYING_BLOCK vec4 v_screen[2];
#define SCREEN v_screen
#else
#define SCREEN block_screen
#endif

#define screen_ray SCREEN[0]  // As Surroundings.ray.
#define screen_size SCREEN[1].xy
#define radiance_scale SCREEN[1].z  // Samples of radiance along each of its pixels.
#define screen_reach SCREEN[1].w    // In the screen's pixels: how far occlusion is looked for.
