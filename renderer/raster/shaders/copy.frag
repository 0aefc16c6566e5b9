#include "renderer/raster/shaders/bindings.h"

layout(binding = UNIT_RADIANCE) uniform sampler2DRect source;
layout(location = 0) out vec4 copy;

void main() { copy = texelFetch(source, ivec2(gl_FragCoord.xy)); }
