#include "renderer/raster/shaders/full_screen.glsl"

void main() { CoverViewport(vec2(0)); }
