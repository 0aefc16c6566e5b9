#include "renderer/raster/shaders/gbuffer.glsl"
#include "renderer/raster/shaders/material.glsl"

layout(location = 0) out uvec4 surface;
#if EMISSION
layout(location = 1) out vec4 emission;
#endif

void main() {
  Fragment fragment = ReadMaterial(BaseColor().rgb);
  surface = PackSurface(fragment.material, fragment.occlusion, fragment.normal, gl_FragCoord.w,
                        v_finish.w);
#if EMISSION
  emission = vec4(fragment.emission, 0);
#endif
}
