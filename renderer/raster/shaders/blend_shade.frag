#include "renderer/raster/shaders/blend.glsl"
#include "renderer/raster/shaders/lighting.glsl"

layout(early_fragment_tests) in;
layout(binding = UNIT_BLEND_LAYERS) uniform usampler2DArray layers;
layout(location = 0) out vec4 sum;     // Added up: weighted radiance, and the weight.
layout(location = 1) out float clear;  // Multiplied up.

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
  Fragment fragment = ReadMaterial(color.rgb);
  vec3 radiance = FIRST_GROUP != 0 ? fragment.emission : vec3(0);
#if GLASS
  fragment.material.base_color *= 1 - v_glass.x * (1 - fragment.material.metallic);
#endif
#if !UNLIT
  radiance += Reflected(RayThrough(gl_FragCoord.xy), 1 / InverseDepth(), fragment.normal,
                        fragment.material, fragment.occlusion);
#endif
  float presence = Presence(color.a);
  float opacity = Hiding(presence);
  sum = vec4(radiance * presence, opacity) * Transmittance(PackLayer(gl_FragCoord.z, 0));
  clear = 1 - opacity;
}
