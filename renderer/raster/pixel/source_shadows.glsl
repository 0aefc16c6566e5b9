// The shadows of the environment's lesser sources. They are soft, so each 4 by 4 block shares one
// lattice of rays.
#pragma once

#include "renderer/raster/pixel/lighting.glsl"
#include "renderer/raster/pixel/occlusion.glsl"

// The light of a source on the point, over pi: all of it, and what is not in shadow.
vec2 FromSource(int i, Kind kind, vec2 pixel, vec3 p, vec3 n) {
  Light light = LightAt(i);
  vec3 l = -vec3(light.axis_z);
  if (!Any(dot(n, l) > 0 && p.z < kFar)) return vec2(0);
  vec3 whole = vec3(light.color) * (Saturate(dot(n, l)) / kPi);
  return Select(
      dot(n, l) > 0,
      vec2(Luminance(whole), Luminance(whole * Unshadowed(light, i, kind, p, n, l, pixel))),
      vec2(0));
}

// Writes, in w, the share of the environment's light that these shadows leave. If OCCLUDED, x is
// the share that comes from the sources, which occlusion must not take away again.
void ShadeSources(vec2 pixel) {
  uvec4 own = Beside(screen_gbuffer, pixel, 0, 0);
  vec3 p = ScreenPoint(pixel, DepthOf(own));
  vec3 n = UnpackNormal(own);
  vec2 sources = vec2(0);
#define ADD_SOURCE(i, kind) sources += FromSource(i, kind, pixel, p, n);
  ALL_LIGHTS(ADD_SOURCE, pixel)
  float all = max(Luminance(WideSurroundings(n)), sources.x) + 1e-30;
  // A mirror shows what is in the mirror direction, whatever the shadow on it.
  sources *= (1 - Mirrorlike(UnpackMaterial(own))) / all;
  Write(Select(HasSurface(own) && TakesShadows(own),
               vec4(OCCLUDED != 0 ? sources.x : 0, 0, 0, 1 - sources.x + sources.y),
               vec4(0, 0, 0, 1)));
}
