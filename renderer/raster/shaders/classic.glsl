// Phong's model (1975), at each pixel, at each vertex (Gouraud 1971) or once for a triangle. Lux
// are divided by pi, so that a diffuse surface is as bright as a matte one in the other shading.
#include "renderer/raster/pixel/lighting.glsl"
#include "renderer/raster/shaders/material.glsl"
#include "renderer/shading/color.h"

#if SHADING
struct PhongColors {
  vec3 ambient;
  vec3 diffuse;
};

// `lit` is the share that is not in shadow.
vec3 PhongTerms(Light light, int i, Kind kind, PhongColors colors, vec3 p, vec3 n, vec3 lit) {
  Arrival arrival = ArrivalAt(light, i, kind, p);
  float nl = dot(n, arrival.l);
  float mirrored = dot(reflect(arrival.l, n), normalize(DirectionOf(p)));
  float highlight = nl > 0 ? pow(max(mirrored, 1e-9), phong_specular.w) : 0;
  return light.color.rgb * (arrival.share / kPi) *
         (colors.ambient * DETAIL(i, DETAIL_PHONG).rgb +
          lit * (colors.diffuse * DETAIL(i, DETAIL_PHONG + 1).rgb * max(nl, 0) +
                 phong_specular.rgb * DETAIL(i, DETAIL_PHONG + 2).rgb * highlight));
}

// Shadows fall on each pixel, whatever the kind of shading.
vec3 ClassicFromLight(Point point, Triangle triangle, PhongColors colors, int i, Kind kind) {
  Light light = LightAt(i);
  vec3 lit = Unshadowed(light, i, kind, point.p, point.n, ArrivalAt(light, i, kind, point.p).l,
                        point.pixel);
  if (SHADING == SHADING_FLAT)
    return PhongTerms(light, i, kind, colors, triangle.corners * vec3(1.0 / 3), triangle.face, lit);
  if (SHADING != SHADING_GOURAUD) return PhongTerms(light, i, kind, colors, point.p, point.n, lit);
  vec3 sum = vec3(0);
  for (int k = 0; k < 3; ++k)
    sum += triangle.weights[k] *
           PhongTerms(light, i, kind, colors, triangle.corners[k], triangle.normals[k], lit);
  return sum;
}

vec3 ClassicLight(Point point, vec3 base_color, float occlusion) {
  vec3 paint = Paint().rgb;
#if STORED_PAINT
  paint = SrgbFromLinear(paint);
  base_color = v_base_color.rgb * paint;
#endif
  vec3 diffuse = phong_diffuse.x < 0 ? base_color : paint * phong_diffuse.rgb;
  PhongColors colors =
      PhongColors(phong_ambient.x < 0 ? diffuse : paint * phong_ambient.rgb, diffuse);
#if GLASS
  colors = PhongColors(colors.ambient * (1 - point.finish.transmission),
                       diffuse * (1 - point.finish.transmission));
#endif
  Triangle triangle = OwnTriangle();
  vec3 radiance = vec3(0);
#if FIRST_GROUP
  radiance = colors.ambient * occlusion *
             WideSurroundings(SHADING == SHADING_FLAT ? triangle.face : point.n);
#endif
#define ADD_CLASSIC(i, kind) radiance += ClassicFromLight(point, triangle, colors, i, kind);
  ALL_LIGHTS(ADD_CLASSIC, point.pixel)
  return radiance;
}
#endif
