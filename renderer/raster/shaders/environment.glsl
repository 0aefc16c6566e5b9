// Radiance from the environment and from ambient light. Directions are in the view's frame.
#include "renderer/raster/shaders/lighting_block.glsl"
#include "renderer/shading/prefiltered.h"

layout(binding = UNIT_PREFILTERED) uniform sampler2DRect prefiltered;

vec3 Blurred(vec2 octahedral, float level) {
  return texture(prefiltered, PrefilteredPoint(octahedral, level)).rgb;
}

vec3 MapTint() { return vec3(SURROUNDINGS.row_x.w, SURROUNDINGS.row_y.w, SURROUNDINGS.row_z.w); }

vec3 MapToward(vec3 direction, float roughness) {
#if ENVIRONMENT_MAP
  vec2 octahedral = OctahedralFromDirection(EnvironmentFromView(direction));
  float level = LevelFromRoughness(roughness);
  float below = min(floor(level), kLastLevel - 1);
  return MapTint() * mix(Blurred(octahedral, below), Blurred(octahedral, below + 1), level - below);
#else
  return vec3(0);
#endif
}

// A rough lobe leans from the mirror direction toward the normal (Lagarde and de Rousiers 2014).
vec3 GlossySurroundings(vec3 n, vec3 v, float nv, float roughness) {
  float alpha = Square(roughness);
  vec3 peak = mix(n, 2 * nv * n - v, (1 - alpha) * (sqrt(1 - alpha) + alpha));
  return SURROUNDINGS.ambient.rgb + MapToward(peak, roughness);
}

vec3 WideSurroundings(vec3 n) {
  vec3 radiance = SURROUNDINGS.ambient.rgb;
#if ENVIRONMENT_MAP
  radiance +=
      MapTint() * Blurred(OctahedralFromDirection(EnvironmentFromView(n)), kIrradianceLevel);
#endif
  return radiance;
}
