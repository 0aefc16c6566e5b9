// The light that a surface reflects toward the camera. FOR_EACH_LIGHT unrolls the lights with
// constant indices and kinds, because llvmpipe runs both sides of every branch, and reads an
// array at a varying index one lane at a time.
#include "renderer/raster/shaders/shadows.glsl"
#include "renderer/shading/brdf.h"
#include "renderer/shading/lights.h"
#include "renderer/shading/prefiltered.h"

layout(binding = UNIT_ALBEDO_TABLE) uniform sampler2D albedo_table;
layout(binding = UNIT_PREFILTERED) uniform sampler2D prefiltered;

struct Point {
  vec3 p;
  vec3 n;
  vec3 v;
  float roughness;
  Brdf brdf;
};

LobeAlbedo AlbedoAt(float cosine, float roughness) {
  vec4 entry = textureLod(albedo_table, vec2(cosine, roughness) * (63.0 / 64) + 0.5 / 64, 0);
  return LobeAlbedo(entry.x, entry.y, entry.z, entry.w);
}

vec3 FromLight(Point point, int i, bool directional, int shadow) {
  vec3 l = lights[i].toward.xyz;
  float arriving = 1;
  if (!directional) {
    vec3 offset = lights[i].position.xyz - point.p;
    float d = max(length(offset), 1e-9);
    l = offset * (1 / d);
    arriving =
        DistanceFalloff(lights[i].attenuation.xyz, d) *
        ConeFalloff(vec2(lights[i].position.w, lights[i].toward.w), dot(l, lights[i].toward.xyz));
  }
  if (shadow == SHADOW_SPOT) arriving *= ShadowOfSpot(i, point.p, point.n);
  if (shadow == SHADOW_CUBE) arriving *= ShadowOfCube(i, point.p, point.n);
  if (shadow == SHADOW_CASCADES) arriving *= ShadowOfCascades(i, point.p, point.n);
  float nl = Saturate(dot(point.n, l));
  return EvalBrdf(point.brdf, point.n, point.v, l, nl, AlbedoAt(nl, point.roughness)) *
         (lights[i].color.rgb * (arriving * nl));
}

vec3 Blurred(vec2 octahedral, float level) {
  return textureLod(prefiltered, PrefilteredUv(octahedral, level), 0).rgb;
}

vec3 FromSurroundings(Point point) {
  vec3 glossy = ambient.rgb;
  vec3 wide = ambient.rgb;
#if ENVIRONMENT_MAP
  // A rough lobe leans from the mirror direction toward the normal (Lagarde and de Rousiers 2014).
  float alpha = Square(point.roughness);
  vec3 peak =
      mix(point.n, 2 * point.brdf.nv * point.n - point.v, (1 - alpha) * (sqrt(1 - alpha) + alpha));
  vec2 octahedral = OctahedralFromDirection(environment_from_view * peak);
  float level = LevelFromRoughness(point.roughness);
  float below = min(floor(level), kLastLevel - 1);
  glossy += environment.rgb *
            mix(Blurred(octahedral, below), Blurred(octahedral, below + 1), level - below);
  wide += environment.rgb *
          Blurred(OctahedralFromDirection(environment_from_view * point.n), kLastLevel);
#endif
  return glossy * point.brdf.single + wide * (point.brdf.multiple + point.brdf.diffuse);
}

// p and the unit normal n are in the view's frame.
vec3 Reflected(vec3 p, vec3 n, SurfaceMaterial material, float occlusion) {
  vec3 v = -normalize(p);
  float nv = clamp(dot(n, v), 1e-3, 1);
  Point point =
      Point(p, n, v, material.roughness, MakeBrdf(material, nv, AlbedoAt(nv, material.roughness)));
  vec3 radiance = vec3(0);
#if FIRST_GROUP
  radiance = FromSurroundings(point) * occlusion;
#endif
#define ADD_LIGHT(i, directional, shadow) radiance += FromLight(point, i, directional, shadow);
  FOR_EACH_LIGHT(ADD_LIGHT)
  return radiance;
}
