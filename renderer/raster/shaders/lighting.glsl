// The light that a surface reflects toward the camera.
#include "renderer/raster/shaders/area_light.glsl"
#include "renderer/raster/shaders/arrival.glsl"
#include "renderer/raster/shaders/environment.glsl"
#include "renderer/raster/shaders/shadows.glsl"
#include "renderer/shading/layers.h"

layout(binding = UNIT_ALBEDO_TABLE) uniform sampler2DRect albedo_table;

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
  vec4 entry = texelFetch(albedo_table, ivec2(vec2(cosine, roughness) * kAlbedoTableSteps + 0.5f));
  return LobeAlbedo(entry.x, entry.y, entry.z, entry.w);
}

// Of the point at depth z in a pixel, with the unit normal n in the view's frame.
Point PointAt(vec2 pixel, float z, vec3 n, SurfaceMaterial material) {
  vec3 ray = RayThrough(pixel);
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

// The same, integrated over an outline.
vec3 ScatteredOver(Point point, int shape, Outline outline) {
#if LAYERED
  Finish finish = point.finish;
  mat3 frame = mat3(finish.grain, cross(point.n, finish.grain), point.n);
  vec2 alpha = vec2(finish.alpha_along, finish.alpha_across);
#else
  mat3 frame = FrameAbout(point.n);
  vec2 alpha = vec2(AlphaOf(point.roughness));
#endif
  Gathered base = Gather(shape, outline, frame, point.v, alpha);
  vec3 mean = normalize(base.flux + vec3(0, 0, 1e-15));
  LobeAlbedo lit = AlbedoAt(mean.z, point.roughness);
  vec3 glossy = Reflectance(point.brdf, base.vh) * base.glossy;
#if LAYERED
  Gathered coat = Gather(shape, outline, FrameAbout(finish.coat_normal), point.v,
                         vec2(AlphaOf(finish.coat_roughness)));
  return (glossy +
          EvalWideLobes(point.brdf, WithF0(lit, Peak(finish.dielectric_f0))) * base.flux.z) *
             point.cover.under +
         EvalSheen(point.cover, finish, point.n, point.v, frame * mean) * length(base.flux) +
         finish.coat * coat.glossy * mix(kDielectricF0, 1, SchlickWeight(coat.vh));
#else
  return glossy + EvalWideLobes(point.brdf, lit) * base.flux.z;
#endif
}

vec3 FromLight(Point point, Light light, int i, Kind kind) {
  Arrival arrival = ArrivalAt(light, i, kind, point.p);
  vec3 color =
      light.color.rgb * Unshadowed(light, i, kind, point.p, point.n, arrival.l, point.pixel);
  if (kind.shape == SHAPE_NONE) return Scattered(point, arrival.l) * (color * arrival.share);
  if (kind.shape == SHAPE_BALL) {
    // Floats cannot outline a smaller one.
    float sine = max(DETAIL(i, DETAIL_EDGE_U).w / arrival.distance, 5e-4);
    mat3 frame = FrameAbout(arrival.l);
    vec3 scattered = ScatteredOver(
        point, SHAPE_BALL,
        Outline(arrival.l * sqrt(max(1 - sine * sine, 1e-6)), frame[0] * sine, frame[1] * sine));
    return sine < 1 ? scattered * color * (arrival.share / (kPi * sine * sine)) : vec3(0);
  }
  vec4 origin = DETAIL(i, DETAIL_ORIGIN);
  Outline outline =
      Outline(origin.xyz - point.p, DETAIL(i, DETAIL_EDGE_U).xyz, DETAIL(i, DETAIL_EDGE_V).xyz);
  bool faces = dot(outline.origin, light.axis_z.xyz) < -1e-4 * length(outline.origin);
  if (kind.shape == SHAPE_DISK)
    outline = Outline(outline.origin + (outline.u + outline.v) / 2, outline.u / 2, outline.v / 2);
  return faces ? ScatteredOver(point, kind.shape, outline) * color * origin.w : vec3(0);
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
#define ADD_LIGHT(light, i, kind) radiance += FromLight(point, light, i, kind);
  ALL_LIGHTS(ADD_LIGHT, point.pixel)
  return radiance;
}
