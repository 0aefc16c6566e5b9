#include "renderer/raster/shaders/material.glsl"

layout(location = 0) out float depth;
layout(location = 1) out uint label;

void main() {
#if CUTOUT
  BaseColor();
#endif
  const float kInfinity = uintBitsToFloat(0x7f800000u);
  float z = 1 / gl_FragCoord.w;
  depth = z < min_depth ? 0 : z > max_depth ? kInfinity : z;
  label = v_label;
}
