#include "renderer/raster/shaders/material.glsl"

void main() {
#if CUTOUT
  if (Absent(BaseColor().a)) discard;
#endif
}
