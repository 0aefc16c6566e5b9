// What a transparent surface leaves of a light. Those that it meets multiply.
#include "renderer/raster/shaders/blend.glsl"

layout(early_fragment_tests) in;
layout(location = 0) out vec4 tint;

void main() {
  vec4 color = BaseColor();
  vec3 through = Clearness(color.rgb);
#if SOLID
  through *= exp(-factors.absorption * thickness);
#endif
  tint = vec4(mix(vec3(1), through, Presence(color.a)), 1);
}
