#pragma once

#include "renderer/raster/pixel/display.glsl"
#include "renderer/raster/pixel/gains.glsl"
#include "renderer/raster/pixel/smooth_edges.glsl"

// 1/z, which is linear across a plane, with a step wherever the material changes.
float KeyBeside(vec2 pixel, int right, int down) {
  uint word = Beside(gbuffer, pixel, right, down).w;
  return (uintBitsToFloat(word & ~kTagBits) + 1e-20) * (1 + ToFloat(word & kTagBits) * (1.0 / 32));
}

// Whether the keys bend at this pixel. Detail inside a texture is no edge: it is filtered already.
Mask OnEdge(vec2 pixel) {
  float own = KeyBeside(pixel, 0, 0);
  vec2 bend = vec2(KeyBeside(pixel, -1, 0) + KeyBeside(pixel, 1, 0),
                   KeyBeside(pixel, 0, -1) + KeyBeside(pixel, 0, 1)) -
              2 * own;
  // The image's border has no pixel beyond it.
  bend = abs(bend) * step(1, min(pixel, SizeOf(gbuffer) - pixel));
  float crease = ORTHOGRAPHIC != 0 ? max(display.exposure.w * own, 1e-4) : display.exposure.w;
  return max(bend.x, bend.y) > crease * own;
}

// The mean of a pixel's samples, each with its own gain if `apart`.
vec4 Filtered(vec2 pixel, bool apart) {
  const int kSide = 3;
  vec4 sum = vec4(0);
  for (int i = 0; i < kSide * kSide; ++i) {
    vec2 at = pixel * kSide + vec2(i % kSide - 1, i / kSide - 1);
    sum += apart ? WithGain(Fetch(radiances, at), SampleGain(at)) : Fetch(radiances, at);
  }
  return sum / (kSide * kSide);
}

// SUPERSAMPLING is 1 or 3, and 3 if there are GAINS.
void ResolvePixel(vec2 pixel) {
  vec4 light = SUPERSAMPLING == 1 ? Beside(radiances, pixel, 0, 0) : Filtered(pixel, false);
  if (GAINS != 0) {
    vec4 gain = Bilinear(gains, InGains(pixel * SUPERSAMPLING));
    Mask apart = GainsDiffer(pixel * SUPERSAMPLING, light, gain);
    light = WithGain(light, gain);
    if (Any(apart)) light = Select(apart, Filtered(pixel, true), light);
  }
  if (FIND_EDGES != 0) {
    Mask edge = OnEdge(pixel);
    if (Any(edge)) light = Select(edge, Smoothed(pixel, light), light);
  }
  Show(light);
}
