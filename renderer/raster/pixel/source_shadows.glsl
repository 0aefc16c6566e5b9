// Takes the shadows of the environment's lesser sources into each pixel's occlusion. They are
// soft, so each 4 by 4 block shares one lattice of rays.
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

void ShadeSources(vec2 pixel) {
  vec4 occluded = Beside(occlusions, pixel, 0, 0);
  uvec4 own = Beside(screen_gbuffer, pixel, 0, 0);
  vec3 p = ScreenPoint(pixel, DepthOf(own));
  vec3 n = UnpackNormal(own);
  vec2 sources = vec2(0);
#define ADD_SOURCE(i, kind) sources += FromSource(i, kind, pixel, p, n);
  ALL_LIGHTS(ADD_SOURCE, pixel)
  float all = max(Luminance(WideSurroundings(n)), sources.x) + 1e-30;
  float share = (occluded.w * (all - sources.x) + sources.y) / all;
  // A mirror shows what is in the mirror direction, whatever the shadow on it.
  float matte = 1 - Mirrorlike(UnpackMaterial(own));
  Write(vec4(vec3(occluded), Select(HasSurface(own) && TakesShadows(own),
                                    mix(occluded.w, share, matte), occluded.w)));
}
