// The light that a surface reflects toward the camera.
#pragma once

#include "renderer/raster/pixel/area_light.glsl"
#include "renderer/raster/pixel/arrival.glsl"
#include "renderer/raster/pixel/environment.glsl"
#include "renderer/raster/pixel/shadows.glsl"
#include "renderer/shading/layers.h"

INPUT(sampler2DRect, albedo_table, UNIT_ALBEDO_TABLE);

struct Point {
  vec2 pixel;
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
  vec4 entry = Fetch(albedo_table, vec2(cosine, roughness) * kAlbedoTableSteps + 0.5);
  LobeAlbedo albedo = {entry.x, entry.y, entry.z, entry.w};
  return albedo;
}

// Of the point at depth z in a pixel, with the unit normal n in the view's frame.
Point PointAt(vec2 pixel, float z, vec3 n, SurfaceMaterial material) {
  vec3 ray = RayThrough(surroundings.ray, pixel);
  Point point;
  point.pixel = pixel;
  point.p = PositionAt(ray, z);
  point.n = n;
  point.v = -normalize(DirectionOf(ray));
  point.roughness = material.roughness;
  float nv = clamp(dot(n, point.v), 1e-3, 1);
  point.brdf = MakeBrdf(material, nv, AlbedoAt(nv, material.roughness));
  return point;
}

// The BRDF times the cosine.
vec3 Scattered(IN(Point) point, vec3 l) {
  float nl = Saturate(dot(point.n, l));
  LobeAlbedo lit = AlbedoAt(nl, point.roughness);
#if LAYERED
  vec3 x = point.finish.grain;
  return EvalFinishedBrdf(point.brdf, point.finish, InFrame(point.v, x, point.n),
                          InFrame(l, x, point.n), lit) *
             (nl * point.cover.under) +
         EvalSheen(point.cover, point.finish, point.n, point.v, l) +
         EvalCoat(point.cover, point.finish, point.v, l);
#else
  return EvalBrdf(point.brdf, point.n, point.v, l, nl, lit) * nl;
#endif
}

// The same, integrated over an outline.
vec3 ScatteredOver(IN(Point) point, int shape, Outline outline) {
#if LAYERED
  Finish finish = point.finish;
  vec3 x = finish.grain;
  vec2 alpha = vec2(finish.alpha_along, finish.alpha_across);
#else
  vec3 x = Across(point.n);
  vec2 alpha = vec2(AlphaOf(point.roughness));
#endif
  Integrals base = Integrate(shape, outline, x, point.n, point.v, alpha);
  vec3 mean = normalize(base.flux + vec3(0, 0, 1e-15));
  LobeAlbedo lit = AlbedoAt(mean.z, point.roughness);
  vec3 glossy = Reflectance(point.brdf, base.vh) * base.glossy;
#if LAYERED
  Integrals coat = Integrate(shape, outline, Across(finish.coat_normal), finish.coat_normal,
                             point.v, vec2(AlphaOf(finish.coat_roughness)));
  vec3 l = mat3(x, cross(point.n, x), point.n) * mean;
  return (glossy +
          EvalWideLobes(point.brdf, WithF0(lit, Peak(finish.dielectric_f0))) * base.flux.z) *
             point.cover.under +
         EvalSheen(point.cover, finish, point.n, point.v, l) * length(base.flux) +
         finish.coat * coat.glossy * mix(kDielectricF0, 1, SchlickWeight(coat.vh));
#else
  return glossy + EvalWideLobes(point.brdf, lit) * base.flux.z;
#endif
}

// Of a light with a size, for a colour of 1.
vec3 FromOutline(IN(Point) point, Light light, int i, Kind kind, Arrival arrival) {
  Outline outline;
  float scale;
  if (kind.shape == SHAPE_BALL) {
    // Floats cannot outline a smaller one.
    float sine = max(DETAIL(i, DETAIL_EDGE_U).w / arrival.distance, 5e-4);
    outline.origin = arrival.l * sqrt(max(1 - sine * sine, 1e-6));
    outline.u = Across(arrival.l) * sine;
    outline.v = cross(arrival.l, outline.u);
    scale = Select(sine < 1, arrival.share / (kPi * sine * sine), 0);
  } else {
    outline.origin = vec3(DETAIL(i, DETAIL_ORIGIN)) - point.p;
    outline.u = vec3(DETAIL(i, DETAIL_EDGE_U));
    outline.v = vec3(DETAIL(i, DETAIL_EDGE_V));
    Mask faces = dot(outline.origin, vec3(light.axis_z)) < -1e-4 * length(outline.origin);
    scale = Select(faces, DETAIL(i, DETAIL_ORIGIN).w, 0);
  }
  if (kind.shape == SHAPE_DISK) {
    outline.u *= 0.5;
    outline.v *= 0.5;
    outline.origin += outline.u + outline.v;
  }
  if (!Any(scale > 0)) return vec3(0);
  return Select(scale > 0, ScatteredOver(point, kind.shape, outline) * scale, vec3(0));
}

vec3 FromLight(IN(Point) point, int i, Kind kind) {
  Light light = LightAt(i);
  Arrival arrival = ArrivalAt(light, i, kind, point.p);
  bool punctual = kind.shape == SHAPE_NONE;
  if (LAYERED == 0 && punctual && !Any(arrival.share * dot(point.n, arrival.l) > 0)) return vec3(0);
  vec3 color =
      vec3(light.color) * Unshadowed(light, i, kind, point.p, point.n, arrival.l, point.pixel);
  if (LAYERED == 0 && !Any(Peak(color) > 0)) return vec3(0);
  if (punctual) return Scattered(point, arrival.l) * (color * arrival.share);
  return FromOutline(point, light, i, kind, arrival) * color;
}

vec3 FromSurroundings(IN(Point) point) {
  vec3 glossy = GlossySurroundings(point.n, point.v, point.brdf.nv, point.roughness, point.brdf.f0);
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
    sum += vec4(GlossySurroundings(n, point.v, nv, roughness, point.brdf.f0), 1) *
           (Saturate(nv) * Saturate(4 * dot(point.n, 2 * nv * n - point.v) + 0.2));
  }
  glossy = sum.rgb / sum.a;
#endif
#endif
  vec3 base = glossy * point.brdf.single + wide * (point.brdf.multiple + point.brdf.diffuse);
#if LAYERED
  return base * point.cover.under + wide * point.cover.sheen_albedo +
         GlossySurroundings(finish.coat_normal, point.v, point.cover.coat_nv, finish.coat_roughness,
                            vec3(kDielectricF0)) *
             point.cover.coat_albedo;
#else
  return base;
#endif
}

vec3 Reflected(IN(Point) point, float occlusion) {
  vec3 radiance = FIRST_GROUP != 0 ? FromSurroundings(point) * occlusion : vec3(0);
#define ADD_LIGHT(i, kind) radiance += FromLight(point, i, kind);
  ALL_LIGHTS(ADD_LIGHT, point.pixel)
  return radiance;
}
