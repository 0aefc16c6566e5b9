// The light that a surface reflects toward the camera. FOR_EACH_LIGHT unrolls the lights with
// constant indices and kinds, because llvmpipe runs both sides of every branch, and reads an
// array at a varying index one lane at a time.
#include "renderer/raster/shaders/environment.glsl"
#include "renderer/raster/shaders/shadows.glsl"
#include "renderer/shading/layers.h"
#include "renderer/shading/lights.h"

layout(binding = UNIT_ALBEDO_TABLE) uniform sampler2DRect albedo_table;

struct Point {
  vec3 p;
  vec3 n;
  vec3 v;
  float roughness;
  Brdf brdf;
#if LAYERED
  Finish finish;
  Cover cover;
#endif
};

LobeAlbedo AlbedoAt(float cosine, float roughness) {
  vec4 entry = texelFetch(albedo_table, ivec2(vec2(cosine, roughness) * kAlbedoTableSteps + 0.5f));
  return LobeAlbedo(entry.x, entry.y, entry.z, entry.w);
}

// Of the point at depth z on a ray from RayThrough, with the unit normal n, in the view's frame.
Point PointAt(vec3 ray, float z, vec3 n, SurfaceMaterial material) {
  Point point;
  point.p = PositionAt(ray, z);
  point.n = n;
  point.v = -normalize(DirectionOf(ray));
  point.roughness = material.roughness;
  float nv = clamp(dot(n, point.v), 1e-3, 1);
  point.brdf = MakeBrdf(material, nv, AlbedoAt(nv, material.roughness));
  return point;
}

// The BRDF times the cosine.
vec3 Scattered(Point point, vec3 l) {
  float nl = Saturate(dot(point.n, l));
  LobeAlbedo lit = AlbedoAt(nl, point.roughness);
#if LAYERED
  mat3 frame = mat3(point.finish.grain, cross(point.n, point.finish.grain), point.n);
  return EvalFinishedBrdf(point.brdf, point.finish, point.v * frame, l * frame, lit) *
             (nl * point.cover.under) +
         EvalSheen(point.cover, point.finish, point.n, point.v, l) +
         EvalCoat(point.cover, point.finish, point.v, l);
#else
  return EvalBrdf(point.brdf, point.n, point.v, l, nl, lit) * nl;
#endif
}

vec3 FromLight(Point point, Light light, int first_map, int kind, int shadow, bool wide) {
  vec3 l = -light.axis_z.xyz;
  float arriving = 1;
  if (kind != LIGHT_DIRECTIONAL) {
    vec3 offset = light.position.xyz - point.p;
    float d = max(length(offset), 1e-9);
    l = offset * (1 / d);
    float cosine = -dot(l, light.axis_z.xyz);
    arriving = DistanceFalloff(light.attenuation.xyz, d) * RangeFalloff(light.attenuation.w, d) *
               (kind == LIGHT_FLAT ? Saturate(cosine)
                                   : ConeFalloff(vec2(light.position.w, light.axis_z.w), cosine));
  }
  if (shadow == SHADOW_SPOT) arriving *= ShadowOfSpot(light, wide, point.p, point.n);
  if (shadow == SHADOW_CUBE) arriving *= ShadowOfCube(light, wide, first_map, point.p, point.n);
  if (shadow == SHADOW_CASCADES)
    arriving *= ShadowOfCascades(light, wide, first_map, point.p, point.n);
  return Scattered(point, l) * (light.color.rgb * arriving);
}

vec3 FromSurroundings(Point point) {
  vec3 glossy = GlossySurroundings(point.n, point.v, point.brdf.nv, point.roughness);
  vec3 wide = WideSurroundings(point.n);
#if LAYERED
  Finish finish = point.finish;
#if BRUSHED
  // A row of round lobes, at even steps through the slopes along the grain.
  float stretch = sqrt(max(Square(finish.alpha_along) - Square(finish.alpha_across), 0));
  float roughness = sqrt(max(finish.alpha_across, 0.2 * stretch));
  vec4 sum = vec4(0, 0, 0, 1e-9);
  for (float u = -6.0 / 7; u < 1; u += 2.0 / 7) {
    vec3 n = normalize(point.n + finish.grain * (stretch * u * inversesqrt(1 - u * u)));
    float nv = dot(n, point.v);
    sum += vec4(GlossySurroundings(n, point.v, nv, roughness), 1) *
           (Saturate(nv) * Saturate(4 * dot(point.n, 2 * nv * n - point.v) + 0.2));
  }
  glossy = sum.rgb / sum.a;
#endif
#endif
  vec3 base = glossy * point.brdf.single + wide * (point.brdf.multiple + point.brdf.diffuse);
#if LAYERED
  return base * point.cover.under + wide * point.cover.sheen_albedo +
         GlossySurroundings(finish.coat_normal, point.v, point.cover.coat_nv,
                            finish.coat_roughness) *
             point.cover.coat_albedo;
#else
  return base;
#endif
}

vec3 Reflected(Point point, float occlusion) {
  vec3 radiance = vec3(0);
#if FIRST_GROUP
  radiance = FromSurroundings(point) * occlusion;
#endif
#define ADD_LIGHT(i, kind, shadow, wide) \
  radiance += FromLight(point, LIGHT(i), i * MAX_MAPS, kind, shadow, wide);
  FOR_EACH_LIGHT(ADD_LIGHT)
  return radiance;
}
