// Holes are where the full-size texture has them, however far away it is.
#define SAMPLE(image, uv) textureLod(image, uv, 0)
#include "renderer/raster/shaders/material.glsl"

layout(location = 0) out float depth;
layout(location = 1) out uint surface;
#if TRIANGLES
layout(location = 2) out uint triangle;
#endif

void main() {
#if CUTOUT
  if (Absent(BaseColor().a)) discard;
#endif
  depth = 1 / gl_FragCoord.w;
  surface = v_surface;
#if TRIANGLES
  triangle = gl_PrimitiveID;
#endif
}
