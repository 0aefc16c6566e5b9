// What a light sends to a point, as if all of it came from its centre and nothing were in the way.
#include "renderer/raster/shaders/lighting_block.glsl"
#include "renderer/raster/shaders/shadow_maps.glsl"
#include "renderer/shading/lights.h"

layout(binding = UNIT_PROFILES) uniform sampler2DArray profiles;
layout(binding = UNIT_TILE_LIGHTS) uniform usampler2DRect tile_lights;

struct Arrival {
  vec3 l;  // Toward the light.
  float distance;
  float share;  // Times the light's colour, the lux on a surface that faces it.
};

Arrival ArrivalAt(Light light, int i, Kind kind, vec3 p) {
  if (HAS(kind, LIGHT_DIRECTIONAL)) return Arrival(-light.axis_z.xyz, 1, 1);
  vec3 offset = light.position.xyz - p;
  float d = max(length(offset), 1e-9);
  vec3 l = offset * (1 / d);
  float cosine = -dot(l, light.axis_z.xyz);
  float share =
      DistanceFalloff(light.attenuation.xyz, d) *
      (kind.shape >= SHAPE_DISK ? Saturate(cosine)
                                : ConeFalloff(vec2(light.position.w, light.axis_z.w), cosine));
  if (HAS(kind, LIGHT_RANGED)) share *= RangeFalloff(light.attenuation.w, d);
  if (HAS(kind, LIGHT_PROFILED)) {
    vec2 at = (ProfilePoint(LightFromView(light, -l)) + 0.5) / vec2(kProfileColumns, kProfileRows);
    share *= textureLod(profiles, vec3(at, DETAIL(i, DETAIL_EDGE_V).w), 0).x;
  }
  return Arrival(l, d, share);
}

// Runs ADD(light, i, kind) for each light of the pass. FOR_EACH_LIGHT unrolls a few with constant
// indices and kinds, because llvmpipe runs both sides of every branch, and reads an array at a
// varying index one lane at a time. Many of one kind come from the list of the pixel's tile.
#if LISTED
#define ALL_LIGHTS(ADD, pixel)                                                  \
  uvec4 list = texelFetch(tile_lights, ivec2(pixel) / TILE_SIDE);               \
  for (int first = 0; list != uvec4(0); first += 32, list = uvec4(list.yzw, 0)) \
    for (uint bits = list.x; bits != 0u; bits &= bits - 1u) {                   \
      int i = first + findLSB(bits);                                            \
      ADD(ListedLight(i), i, LISTED_KIND)                                       \
    }
#else
#define ALL_LIGHTS(ADD, pixel) FOR_EACH_LIGHT(ADD)
#endif
