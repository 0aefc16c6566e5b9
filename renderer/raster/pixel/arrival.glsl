// What a light sends to a point, as if all of it came from its centre and nothing were in the way.
#pragma once

#include "renderer/raster/pixel/shadow_maps.glsl"
#include "renderer/shading/lights.h"

INPUT(sampler2DArray, profiles, UNIT_PROFILES);

struct Arrival {
  vec3 l;  // Toward the light.
  float distance;
  float share;  // Times the light's colour, the lux on a surface that faces it.
};

Arrival ArrivalAt(Light light, int i, Kind kind, vec3 p) {
  Arrival arrival = {-vec3(light.axis_z), 1, 1};
  if (HAS(kind, LIGHT_DIRECTIONAL)) return arrival;
  vec3 offset = vec3(light.position) - p;
  arrival.distance = max(length(offset), 1e-9);
  arrival.l = offset * (1 / arrival.distance);
  float cosine = -dot(arrival.l, vec3(light.axis_z));
  arrival.share =
      DistanceFalloff(vec3(light.attenuation), arrival.distance) *
      (kind.shape >= SHAPE_DISK ? Saturate(cosine)
                                : ConeFalloff(vec2(light.position.w, light.axis_z.w), cosine));
  if (HAS(kind, LIGHT_RANGED)) arrival.share *= RangeFalloff(light.attenuation.w, arrival.distance);
  if (HAS(kind, LIGHT_PROFILED)) {
    vec2 at = ProfilePoint(LightFromView(light, -arrival.l));
    vec2 corner = clamp(floor(at), vec2(0), vec2(kProfileColumns - 2, kProfileRows - 2));
    arrival.share *= Between(TwoByTwo(profiles, corner, DETAIL(i, DETAIL_EDGE_V).w), at - corner);
  }
  return arrival;
}
