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
// Seen aslant it is narrower, and more so for a non-metal, which reflects mostly what grazes it.
// The factors are fitted to the round lobe that overlaps the true one most.
vec3 GlossySurroundings(vec3 n, vec3 v, float nv, float roughness, vec3 f0) {
  float metal = Saturate(2.5 * (f0.y - 0.04));
  float narrowing = 0.48 * (1 - nv) * (1 - Square(Square(Square(roughness))));
  float alpha = Square(roughness * (1 - narrowing * (1 - metal)));
  vec3 peak = mix(n, 2 * nv * n - v, (1 - alpha) * (sqrt(1 - alpha) + alpha));
  roughness *= 1 - narrowing * (1 - metal * min(1.2 * roughness, 1));
  return vec3(surroundings.ambient) + MapToward(peak, roughness);
}

vec3 WideSurroundings(vec3 n) {
  if (ENVIRONMENT_MAP == 0) return vec3(surroundings.ambient);
  return vec3(surroundings.ambient) +
         MapTint() * Blurred(OctahedralFromDirection(EnvironmentFromView(n)), kIrradianceLevel);
}
