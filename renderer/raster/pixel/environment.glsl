// Radiance from the environment and from ambient light. Directions are in the view's frame.
#pragma once

#include "renderer/raster/pixel/lighting_block.glsl"
#include "renderer/shading/prefiltered.h"

INPUT(sampler2DRect, prefiltered, UNIT_PREFILTERED);

vec3 Blurred(vec2 octahedral, float level) {
  return vec3(Bilinear(prefiltered, PrefilteredPoint(octahedral, level)));
}

vec3 MapTint() { return vec3(surroundings.row_x.w, surroundings.row_y.w, surroundings.row_z.w); }

vec3 MapToward(vec3 direction, float roughness) {
  if (ENVIRONMENT_MAP == 0) return vec3(0);
  vec2 octahedral = OctahedralFromDirection(EnvironmentFromView(direction));
  float level = LevelFromRoughness(roughness);
  float below = min(floor(level), kLastLevel - 1);
  return MapTint() * mix(Blurred(octahedral, below), Blurred(octahedral, below + 1), level - below);
}

// A rough lobe leans from the mirror direction toward the normal (Lagarde and de Rousiers 2014).
vec3 GlossySurroundings(vec3 n, vec3 v, float nv, float roughness) {
  float alpha = Square(roughness);
  vec3 peak = mix(n, 2 * nv * n - v, (1 - alpha) * (sqrt(1 - alpha) + alpha));
  return vec3(surroundings.ambient) + MapToward(peak, roughness);
}

vec3 WideSurroundings(vec3 n) {
  if (ENVIRONMENT_MAP == 0) return vec3(surroundings.ambient);
  return vec3(surroundings.ambient) +
      MapTint() * Blurred(OctahedralFromDirection(EnvironmentFromView(n)), kIrradianceLevel);
}
