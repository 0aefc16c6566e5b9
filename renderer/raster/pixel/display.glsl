// Writes one pixel of the colour and light layers.
#pragma once

#include "renderer/raster/pixel/screen.glsl"
#include "renderer/shading/display.h"

struct Display {
  vec4 background;  // Linear.
  vec4 exposure;    // w: the relative bend of 1/z, over three pixels, that makes an edge.
};

UNIFORMS(Display, display, BLOCK_DISPLAY);

// By ToneMap.
vec3 ToneMapped(vec3 color) {
  if (TONE_MAP == 0) return ToneMapNeutral(color);
  if (TONE_MAP == 1) return ToneMapFilmic(color);
  if (TONE_MAP == 2) return ToneMapAces(color);
  return TONE_MAP == 3 ? ToneMapNone(color) : ToneMapDirect(color);
}

// `light` is radiance times coverage, and coverage.
void Show(vec4 light) {
  if (RADIANCE != 0) Write(light);
  if (COLOR == 0) return;
  vec3 shown = ToneMapped(Exposed(light, vec3(display.exposure)));
  WriteColor(OverBackground(shown, light.w, vec3(display.background)));
}
