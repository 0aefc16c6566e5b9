#include "renderer/raster/shaders/blend.glsl"
#include "renderer/raster/shaders/lighting.glsl"
#include "renderer/raster/shaders/material.glsl"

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
#if !UNLIT
  radiance += Reflected(RayThrough(gl_FragCoord.xy), 1 / gl_FragCoord.w, fragment.normal,
                        fragment.material, fragment.occlusion);
#endif
  float opacity = color.a < kLeastOpacity ? 0 : color.a;
  sum = vec4(radiance, 1) * (opacity * Transmittance(PackLayer(gl_FragCoord.z, 0)));
  clear = 1 - opacity;
}
