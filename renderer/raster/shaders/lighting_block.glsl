// The lights and surroundings of one view, in its frame. lighting_setup.cc fills this block.
#include "renderer/raster/shaders/bindings.h"

struct Surroundings {
  vec4 ray;  // x/z and y/z: their step for each pixel, and their values at the top left.
  // The rows of the environment's rotation from the view; the three w multiply its map.
  vec4 row_x;
  vec4 row_y;
  vec4 row_z;
  vec4 ambient;  // Radiance that is the same from everywhere. w: texels a side of a lamp's map.
  vec4 sky;      // Multiplies the sky's map, if any; with coverage.
};

// Each w is named on its line. A directional light has no position or attenuation; in place of the
// latter it has 1 / the z that its first cascade serves up to, and a cascade's texels a side.
struct Light {
  vec4 position;     // Scale of the cone's edge.
  vec4 axis_x;       // Texels a metre in the first shadow map; for a lamp, at z = 1.
  vec4 axis_z;       // Offset of the cone's edge.
  vec4 color;        // Layer of the first shadow map.
  vec4 attenuation;  // 1 / the range.
};

layout(std140, binding = BLOCK_LIGHTING) uniform Lighting {
  Surroundings block_surroundings;
  Light block_lights[MAX_LIGHTS];
  // For each light:
  //   its maps       the layer in w. For a cascade, xyz are the camera's texel and depth in it; for
  //                  a lamp's finer map, the middle of its window and its texels a unit
  //   DETAIL_ORIGIN  a corner of a flat light, and 1 / its area
  //   DETAIL_EDGE_U  an edge from there; a ball's radius, or for a sun the sine of its half angle
  //   DETAIL_EDGE_V  the other edge; the layer of its profile
  //   DETAIL_FOCUS   1 / the z that its first finer map serves up to, their count, and their face
  //   DETAIL_PHONG   three colours
  vec4 details[MAX_LIGHTS * DETAILS];
};

#if LISTED
// A row for each light: its details, then its Light.
layout(binding = UNIT_LIGHT_TABLE) uniform sampler2DRect light_table;
#define DETAIL(i, k) texelFetch(light_table, ivec2(k, i))
Light ListedLight(int i) {
  return Light(DETAIL(i, DETAILS), DETAIL(i, DETAILS + 1), DETAIL(i, DETAILS + 2),
               DETAIL(i, DETAILS + 3), DETAIL(i, DETAILS + 4));
}
#else
#define DETAIL(i, k) details[(i)*DETAILS + (k)]
#endif

// What is constant about a light in a program.
struct Kind {
  int shape;
  int shadow;
  int traits;
};

#define HAS(kind, trait) ((kind.traits & trait) != 0)

// In a fragment shader llvmpipe reads a uniform once for each lane, but a flat input once for all.
// So lighting.vert passes on as much of the block as fits.
#ifdef VARYING_BLOCK
const int kPassedLights = 5;
noperspective VARYING_BLOCK vec2 v_pixel;
flat VARYING_BLOCK Surroundings v_surroundings;
#if !LISTED && LIGHTS
flat VARYING_BLOCK Light v_lights[kPassedLights];
#endif
#define SURROUNDINGS v_surroundings
#define LIGHT(i) (i < kPassedLights ? v_lights[i % kPassedLights] : block_lights[i])
#else
#define SURROUNDINGS block_surroundings
#define LIGHT(i) block_lights[i]
#endif

// The point at z = 1 that is seen at these coordinates, in pixels from the top-left corner.
vec3 RayThrough(vec2 point) { return vec3(point * SURROUNDINGS.ray.xy + SURROUNDINGS.ray.zw, 1); }

#define DirectionOf(ray) (ORTHOGRAPHIC != 0 ? vec3(0, 0, 1) : ray)

vec3 PositionAt(vec3 ray, float z) { return ORTHOGRAPHIC != 0 ? vec3(ray.xy, z) : ray * z; }

// The inverse of both. What lies behind the camera goes far outside the image.
vec2 PixelOf(vec3 p) {
  return ((ORTHOGRAPHIC != 0 ? p.xy : p.xy / max(p.z, 1e-6)) - SURROUNDINGS.ray.zw) /
         SURROUNDINGS.ray.xy;
}

vec3 EnvironmentFromView(vec3 v) {
  return vec3(dot(SURROUNDINGS.row_x.xyz, v), dot(SURROUNDINGS.row_y.xyz, v),
              dot(SURROUNDINGS.row_z.xyz, v));
}
