#include "renderer/raster/pixel/gbuffer.glsl"
#include "renderer/raster/shaders/material.glsl"

layout(location = 0) out uvec4 surface;
#if EMISSION
layout(location = 1) out vec4 emission;
#endif

void main() {
  vec4 color = BaseColor();
  Fragment fragment = ReadMaterial(color.rgb);
#if CUTOUT || DEPTH_LIMITS || SHADING == SHADING_WIREFRAME
  if (Absent(color.a)) discard;
#endif
  if (SHADOWED == 0) fragment.material.specular = 1.01;
  surface = PackSurface(fragment.material, fragment.occlusion, fragment.normal, InverseDepth(),
                        v_finish.w);
#if EMISSION
  emission = vec4(fragment.emission, 0);
#endif
}
