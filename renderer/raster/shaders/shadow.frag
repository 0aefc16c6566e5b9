#include "renderer/raster/shaders/material.glsl"

void main() {
#if CUTOUT
  BaseColor();
#endif
}
