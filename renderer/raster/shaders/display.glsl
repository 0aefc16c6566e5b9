// Writes one pixel of the colour and radiance outputs.
#include "renderer/raster/shaders/bindings.h"
#include "renderer/shading/color.h"
#include "renderer/shading/tone_map.h"

noperspective in vec2 v_pixel;
flat in vec3 v_background;  // Linear, and exactly on an 8-bit level, so it comes back unchanged.
flat in float v_exposure;
flat in float v_crease;  // The relative bend of 1/z, over three pixels, that makes an edge.

layout(binding = UNIT_RADIANCE) uniform sampler2DRect samples;

layout(location = 0) out vec4 color;
#if RADIANCE
layout(location = 1) out vec4 radiance;
#endif

// `light` is radiance times coverage, and coverage.
void Display(vec4 light) {
  vec3 shown = TONE_MAP(clamp(light.rgb * (v_exposure / max(light.a, 1e-6)), 0, 1e15));
  color = vec4(SrgbFromLinear(v_background + (shown - v_background) * light.a), 1);
#if RADIANCE
  radiance = light;
#endif
}
