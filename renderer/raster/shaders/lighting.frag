#define VARYING_BLOCK in
#include "renderer/raster/shaders/deferred.glsl"

layout(early_fragment_tests) in;
layout(location = 0) out vec4 radiance;

void main() {
  ivec2 pixel = ivec2(v_pixel);
  radiance = SurfaceRadiance(pixel, texelFetch(gbuffer, pixel));
}
