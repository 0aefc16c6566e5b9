// Writes one pixel of the colour and light layers.
#include "renderer/raster/shaders/bindings.h"
#include "renderer/shading/display.h"

noperspective in vec2 v_pixel;
flat in vec3 v_background;  // Linear.
flat in vec3 v_exposure;
flat in float v_crease;  // The relative bend of 1/z, over three pixels, that makes an edge.

layout(binding = UNIT_RADIANCE) uniform sampler2DRect samples;

#if COLOR
layout(location = 0) out vec4 color;
#endif
#if RADIANCE
layout(location = COLOR) out vec4 radiance;
#endif

// `light` is radiance times coverage, and coverage.
void Display(vec4 light) {
#if COLOR
  color = vec4(OverBackground(TONE_MAP(Exposed(light, v_exposure)), light.a, v_background), 1);
#endif
#if RADIANCE
  radiance = light;
#endif
}
