#include "renderer/raster/shaders/forward.glsl"

layout(early_fragment_tests) in;
layout(location = 0) out vec4 radiance;

void main() {
  vec3 through;
  radiance = vec4(ShadeFragment(BaseColor().rgb, through), 1);
}
