// The middle sample of each pixel of a G-buffer.
#include "renderer/raster/shaders/bindings.h"

layout(binding = UNIT_SCREEN) uniform usampler2DRect samples;
layout(location = 0) out uvec4 picked;

void main() { picked = texelFetch(samples, ivec2(gl_FragCoord.xy * SUPERSAMPLING)); }
