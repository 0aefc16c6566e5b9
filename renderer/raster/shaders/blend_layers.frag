// Inserts the fragment into its pixel's sorted list. Whatever the order of arrival, each slot ends
// with the greatest word that passed through it.
#include "renderer/raster/pixel/gbuffer.glsl"
#include "renderer/raster/shaders/blend.glsl"

layout(early_fragment_tests) in;
layout(binding = 0, r32ui) coherent uniform uimage2DArray layers;
layout(location = 0) out uvec4 mark;  // Joined to the G-buffer by OR.

void main() {
  float opacity = Hiding(BaseColor());
  uint carried = opacity == 0 ? 0u : PackLayer(gl_FragCoord.z, opacity);
  mark = uvec4(0, 0, 0, carried == 0u ? 0u : kBlendedTag);
  int slot = 0;
  do {
    carried = min(carried, imageAtomicMax(layers, ivec3(gl_FragCoord.xy, slot), carried));
  } while (++slot < BLEND_LAYERS && carried != 0u);
}
