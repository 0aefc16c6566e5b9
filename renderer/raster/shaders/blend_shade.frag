#include "renderer/raster/shaders/blend.glsl"
#include "renderer/raster/shaders/forward.glsl"

layout(early_fragment_tests) in;
layout(binding = UNIT_BLEND_LAYERS) uniform usampler2DArray layers;
layout(location = 0) out vec4 sum;    // Added up: weighted radiance, and the weight.
layout(location = 1) out vec4 clear;  // Multiplied up: what passes, and its luminance.

// The share of this fragment's light that the layers in front let through.
float Transmittance(uint own) {
  float through = 1;
  int slot = 0;
  bool hidden;
  do {
    uint layer = texelFetch(layers, ivec3(gl_FragCoord.xy, slot), 0).x;
    hidden = InFront(layer, own);
    if (hidden) through *= 1 - OpacityOf(layer);
  } while (hidden && ++slot < BLEND_LAYERS);
  return through;
}

void main() {
  vec4 color = BaseColor();
  vec3 through;
  vec3 radiance = ShadeFragment(color.rgb, through);
  float presence = Presence(color.a);
  // Further groups of lights only add light.
  clear = FIRST_GROUP != 0 ? mix(vec4(1), vec4(through, min(Luminance(through), 0.9999)), presence)
                           : vec4(1);
  sum = vec4(radiance * presence, 1 - clear.a) * Transmittance(PackLayer(gl_FragCoord.z, 0));
}
