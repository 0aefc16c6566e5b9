// The lights and surroundings of one view, in its frame. lighting_setup.cc fills them in.
#pragma once

#include "renderer/raster/pixel/dialect.glsl"

struct Surroundings {
  vec4 ray;  // x/z and y/z: their step for each pixel, and their values at the top left.
  // The rows of the environment's rotation from the view; the three w multiply its map.
  vec4 row_x;
  vec4 row_y;
  vec4 row_z;
  vec4 ambient;  // Radiance that is the same from everywhere. w: texels a side of a lamp's map.
  vec4 sky;      // Multiplies the sky's map, if any; with coverage.
};

UNIFORMS(Surroundings, surroundings, BLOCK_SURROUNDINGS);

// Each w is named on its line. A directional light has no position or attenuation; in place of the
// latter it has 1 / the z that its first cascade serves up to, and a cascade's texels a side.
struct Light {
  vec4 position;     // Scale of the cone's edge.
  vec4 axis_x;       // Texels a metre in the first shadow map; for a lamp, at z = 1.
  vec4 axis_z;       // Offset of the cone's edge.
  vec4 color;        // Layer of the first shadow map.
  vec4 attenuation;  // 1 / the range.
};

// A row for each light: its details, then its Light. The details are
//   its maps       the layer in w. For a cascade, xyz are the camera's texel and depth in it; for
//                  a lamp's finer map, the middle of its window and its texels a unit
//   DETAIL_ORIGIN  a corner of a flat light, and 1 / its area
//   DETAIL_EDGE_U  an edge from there; a ball's radius, or for a sun the sine of its half angle
//   DETAIL_EDGE_V  the other edge; the layer of its profile
//   DETAIL_FOCUS   1 / the z that its first finer map serves up to, their count, and their face
//   DETAIL_PHONG   three colours
INPUT(sampler2DRect, light_table, UNIT_LIGHT_TABLE);
// A bit for each of them.
INPUT(usampler2DRect, tile_lights, UNIT_TILE_LIGHTS);

#define HAS(kind, trait) ((kind.traits & trait) != 0)

#ifndef __cplusplus

// What is constant about a light in a program.
struct Kind {
  int shape;
  int shadow;
  int traits;
};

// ALL_LIGHTS runs ADD(i, kind) for each light that may reach a pixel. Many of one kind come from
// the list of its tile. FOR_EACH_LIGHT unrolls a few, and their rows are uniforms.
#if LISTED
#define LIGHT_COUNT textureSize(light_table).y
#define DETAIL(i, k) texelFetch(light_table, ivec2(k, i))
#define ALL_LIGHTS(ADD, pixel)                                                  \
  uvec4 list = texelFetch(tile_lights, ivec2(pixel) / TILE_SIDE);               \
  for (int first = 0; list != uvec4(0); first += 32, list = uvec4(list.yzw, 0)) \
    for (uint bits = list.x; bits != 0u; bits &= bits - 1u) {                   \
      ADD(first + findLSB(bits), LISTED_KIND)                                   \
    }
#else
layout(std140, binding = BLOCK_LIGHTS) uniform Lights { vec4 light_rows[MAX_LIGHTS * LIGHT_ROW]; };
#define LIGHT_COUNT 0
#define LISTED_KIND Kind(0, 0, 0)
#define DETAIL(i, k) light_rows[(i) * LIGHT_ROW + int(k)]
#define ALL_LIGHTS(ADD, pixel) FOR_EACH_LIGHT(ADD)
#endif

#endif

Light LightAt(int i) {
  Light light = {DETAIL(i, DETAILS), DETAIL(i, DETAILS + 1), DETAIL(i, DETAILS + 2),
                 DETAIL(i, DETAILS + 3), DETAIL(i, DETAILS + 4)};
  return light;
}

// `ray` is as in Surroundings. Returns the point at z = 1 that is seen at a place in the image.
vec3 RayThrough(vec4 ray, vec2 pixel) { return vec3(pixel * vec2(ray) + vec2(ray.z, ray.w), 1); }

vec3 DirectionOf(vec3 ray) { return ORTHOGRAPHIC != 0 ? vec3(0, 0, 1) : ray; }

vec3 PositionAt(vec3 ray, float z) { return ORTHOGRAPHIC != 0 ? vec3(vec2(ray), z) : ray * z; }

// The inverse of both. What lies behind the camera goes far outside the image.
vec2 PixelOf(vec4 ray, vec3 p) {
  return ((ORTHOGRAPHIC != 0 ? vec2(p) : vec2(p) / max(p.z, 1e-6)) - vec2(ray.z, ray.w)) /
         vec2(ray);
}

vec3 InFrame(vec3 v, vec3 x, vec3 n) { return vec3(dot(v, x), dot(v, cross(n, x)), dot(v, n)); }

vec3 EnvironmentFromView(vec3 v) {
  return vec3(dot(vec3(surroundings.row_x), v), dot(vec3(surroundings.row_y), v),
              dot(vec3(surroundings.row_z), v));
}
