// A listed layer is one word, 24 bits of depth over 8 of opacity, so that nearer is greater.
#include "renderer/raster/shaders/material.glsl"

uint PackLayer(float depth, float opacity) {
  return floatBitsToUint(depth) << 2 & ~255u | uint(int(opacity * 255 + 0.5));
}

bool InFront(uint layer, uint other) { return layer > (other | 255u); }

float OpacityOf(uint layer) { return float(int(layer & 255u)) / 255; }

// How much of the fragment is there, given its base colour's alpha.
float Presence(float alpha) { return Absent(alpha) ? 0 : TRANSLUCENT != 0 ? alpha : 1; }

// How much of what lies behind it hides.
float Hiding(float presence) {
#if GLASS
  float metallic = v_finish.x;
#if METALLIC_ROUGHNESS_UV >= 0
  metallic *= READ(metallic_roughness_texture, METALLIC_ROUGHNESS_UV).b;
#endif
  presence *= 1 - v_glass.y * (1 - metallic);
#endif
  return presence;
}
