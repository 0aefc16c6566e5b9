#include "renderer/raster/shaders/gains.glsl"

layout(early_fragment_tests) in;
layout(location = 0) out vec4 gain;

void main() { gain = GainAt(gl_FragCoord.xy); }
