// A listed layer is one word, 24 bits of depth over 8 of opacity, so that nearer is greater.
#include "renderer/raster/shaders/material.glsl"
#include "renderer/shading/color.h"

uint PackLayer(float depth, float opacity) {
  return floatBitsToUint(depth) << 2 & ~255u | uint(int(opacity * 255 + 0.5));
}

bool InFront(uint layer, uint other) { return layer > (other | 255u); }

float OpacityOf(uint layer) { return float(int(layer & 255u)) / 255; }

// How much of the fragment is there, given its base colour's alpha.
float Presence(float alpha) { return Absent(alpha) ? 0 : TRANSLUCENT != 0 ? alpha : 1; }

// About how much of the light from behind passes, where the fragment is there.
vec3 Clearness(vec3 base_color) {
#if GLASS
  float metallic = v_finish.x;
#if METALLIC_ROUGHNESS_UV >= 0
  metallic *= READ(METALLIC_ROUGHNESS).b;
#endif
#if TRANSMISSION_UV >= 0
  base_color *= READ(TRANSMISSION).r;
#endif
  return base_color *
         (factors.transmission * (1 - metallic) * (1 - SheetReflectance(min(factors.f0.g, 1))));
#else
  return vec3(0);
#endif
}

float Hiding(vec4 color) { return Presence(color.a) * (1 - Luminance(Clearness(color.rgb))); }
