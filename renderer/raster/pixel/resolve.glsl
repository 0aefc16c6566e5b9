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

// The mean of a pixel's samples.
vec4 Filtered(vec2 pixel) {
  const int kSide = 3;
  vec4 sum = vec4(0);
  for (int i = 0; i < kSide * kSide; ++i)
    sum += Fetch(radiances, pixel * kSide + vec2(i % kSide - 1, i / kSide - 1));
  return sum / (kSide * kSide);
}

// SUPERSAMPLING is 1 or 3.
void ResolvePixel(vec2 pixel) {
  vec4 light = SUPERSAMPLING == 1 ? Beside(radiances, pixel, 0, 0) : Filtered(pixel);
  if (GAINS != 0) light = WithGain(light, pixel * SUPERSAMPLING);
  if (FIND_EDGES != 0) {
    Mask edge = OnEdge(pixel);
    if (Any(edge)) light = Select(edge, Smoothed(pixel, light), light);
  }
  Show(light);
}
