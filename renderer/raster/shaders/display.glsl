// Writes one pixel of the colour and radiance outputs.
#include "renderer/raster/shaders/bindings.h"
#include "renderer/shading/color.h"
#include "renderer/shading/tone_map.h"

layout(std140, binding = BLOCK_RESOLVE) uniform Resolve {
  vec4 background;
  vec4 background_srgb;
  float exposure;
  float crease;  // The relative bend of 1/z, over three pixels, that makes an edge.
};
layout(binding = UNIT_RADIANCE) uniform sampler2D samples;

layout(location = 0) out vec4 color;
#if RADIANCE
layout(location = 1) out vec4 radiance;
#endif

// `light` is radiance times coverage, and coverage.
void Display(vec4 light) {
  vec3 shown = TONE_MAP(min(light.rgb * (exposure / max(light.a, 1e-6)), 1e15));
  color =
      light.a == 0 ? background_srgb : vec4(SrgbFromLinear(mix(background.rgb, shown, light.a)), 1);
#if RADIANCE
  radiance = light;
#endif
}
