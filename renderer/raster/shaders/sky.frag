#define VARYING_BLOCK in
#include "renderer/raster/shaders/sky.glsl"

layout(early_fragment_tests) in;
layout(location = 0) out vec4 radiance;

void main() { radiance = SkyRadiance(ivec2(v_pixel)); }
