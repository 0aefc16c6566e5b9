// The light that a surface reflects toward the camera. FOR_EACH_LIGHT unrolls the lights with
// constant indices and kinds, because llvmpipe runs both sides of every branch, and reads an
// array at a varying index one lane at a time.
#include "renderer/raster/shaders/shadows.glsl"
#include "renderer/shading/brdf.h"
#include "renderer/shading/lights.h"
#include "renderer/shading/prefiltered.h"

layout(binding = UNIT_ALBEDO_TABLE) uniform sampler2DRect albedo_table;
layout(binding = UNIT_PREFILTERED) uniform sampler2DRect prefiltered;

struct Point {
  vec3 p;
  vec3 n;
  vec3 v;
  float roughness;
  Brdf brdf;
};

LobeAlbedo AlbedoAt(float cosine, float roughness) {
  vec4 entry = texelFetch(albedo_table, ivec2(vec2(cosine, roughness) * kAlbedoTableSteps + 0.5f));
  return LobeAlbedo(entry.x, entry.y, entry.z, entry.w);
}

vec3 FromLight(Point point, Light light, int first_map, bool directional, int shadow, bool wide) {
  vec3 l = -light.axis_z.xyz;
  float arriving = 1;
  if (!directional) {
    vec3 offset = light.position.xyz - point.p;
    float d = max(length(offset), 1e-9);
    l = offset * (1 / d);
    arriving = DistanceFalloff(light.attenuation.xyz, d) *
               ConeFalloff(vec2(light.position.w, light.axis_z.w), -dot(l, light.axis_z.xyz));
  }
  if (shadow == SHADOW_SPOT) arriving *= ShadowOfSpot(light, wide, point.p, point.n);
  if (shadow == SHADOW_CUBE) arriving *= ShadowOfCube(light, wide, first_map, point.p, point.n);
  if (shadow == SHADOW_CASCADES)
    arriving *= ShadowOfCascades(light, wide, first_map, point.p, point.n);
  float nl = Saturate(dot(point.n, l));
  return EvalBrdf(point.brdf, point.n, point.v, l, nl, AlbedoAt(nl, point.roughness)) *
         (light.color.rgb * (arriving * nl));
}

vec3 Blurred(vec2 octahedral, float level) {
  return texture(prefiltered, PrefilteredPoint(octahedral, level)).rgb;
}

vec3 FromSurroundings(Point point) {
  vec3 glossy = SURROUNDINGS.ambient.rgb;
  vec3 wide = SURROUNDINGS.ambient.rgb;
#if ENVIRONMENT_MAP
  vec3 tint = vec3(SURROUNDINGS.row_x.w, SURROUNDINGS.row_y.w, SURROUNDINGS.row_z.w);
  // A rough lobe leans from the mirror direction toward the normal (Lagarde and de Rousiers 2014).
  float alpha = Square(point.roughness);
  vec3 peak =
      mix(point.n, 2 * point.brdf.nv * point.n - point.v, (1 - alpha) * (sqrt(1 - alpha) + alpha));
  vec2 octahedral = OctahedralFromDirection(EnvironmentFromView(peak));
  float level = LevelFromRoughness(point.roughness);
  float below = min(floor(level), kLastLevel - 1);
  glossy += tint * mix(Blurred(octahedral, below), Blurred(octahedral, below + 1), level - below);
  wide += tint * Blurred(OctahedralFromDirection(EnvironmentFromView(point.n)), kIrradianceLevel);
#endif
  return glossy * point.brdf.single + wide * (point.brdf.multiple + point.brdf.diffuse);
}

// Of the point at depth z on a ray from RayThrough, with the unit normal n, in the view's frame.
vec3 Reflected(vec3 ray, float z, vec3 n, SurfaceMaterial material, float occlusion) {
  vec3 p = ORTHOGRAPHIC != 0 ? vec3(ray.xy, z) : ray * z;
  vec3 v = -normalize(DirectionOf(ray));
  float nv = clamp(dot(n, v), 1e-3, 1);
  Point point =
      Point(p, n, v, material.roughness, MakeBrdf(material, nv, AlbedoAt(nv, material.roughness)));
  vec3 radiance = vec3(0);
#if FIRST_GROUP
  radiance = FromSurroundings(point) * occlusion;
#endif
#define ADD_LIGHT(i, directional, shadow, wide) \
  radiance += FromLight(point, LIGHT(i), i * MAX_MAPS, directional, shadow, wide);
  FOR_EACH_LIGHT(ADD_LIGHT)
  return radiance;
}
