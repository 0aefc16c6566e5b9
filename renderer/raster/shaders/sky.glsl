#include "renderer/raster/shaders/lighting_block.glsl"
#include "renderer/shading/directions.h"

layout(binding = UNIT_SKY) uniform sampler2D sky_map;

// The radiance and coverage of a pixel that holds no surface.
vec4 SkyRadiance(ivec2 pixel) {
#if !FIRST_GROUP
  return vec4(0);
#elif SKY_MAP
  vec3 direction = EnvironmentFromView(DirectionOf(RayThrough(vec2(pixel) + 0.5)));
  return SURROUNDINGS.sky * vec4(textureLod(sky_map, LatLongFromDirection(direction), 0).rgb, 1);
#else
  return SURROUNDINGS.sky;
#endif
}
