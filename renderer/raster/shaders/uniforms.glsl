// The lights and surroundings of one view, in its frame. lighting_setup.cc fills this block.
#include "renderer/raster/shaders/bindings.h"

struct Light {
  vec4 position;  // With the scale of the cone's edge.
  vec4 toward;    // Against the light's axis; with the offset of the cone's edge.
  vec4 color;     // Times the intensity.
  vec4 attenuation;
  mat3 light_from_view;
  // Of the first map: 1 / its width, the width of a texel, half a texel in texture coordinates,
  // and either its near plane or 1 / the z that it serves up to. A lamp's widths are at z = 1.
  vec4 shadow;
  // Each map's layer is in w. For a cascade, xyz are the camera's coordinates and depth in it.
  vec4 maps[MAX_MAPS];
};

layout(std140, binding = BLOCK_LIGHTING) uniform Lighting {
  vec4 ray;          // x/z and y/z: their step for each pixel, and their values at the top left.
  vec4 ambient;      // Radiance that is the same from everywhere.
  vec4 environment;  // Multiplies the map.
  vec4 sky;          // Multiplies the map, if any; with coverage.
  mat3 environment_from_view;
  Light lights[MAX_LIGHTS];
};

// The point at z = 1 that is seen at these coordinates, in pixels from the top-left corner.
vec3 RayThrough(vec2 point) { return vec3(point * ray.xy + ray.zw, 1); }
