// How much of the sky a point sees, at half the screen's resolution. Each sample hides a sector of
// a slice through the hemisphere, as thick as it is far aside (Therrien et al. 2023). Samples lie
// ever twice as far out, so no radius need be set. Pixels of each 4 by 4 block take different
// slices.
#pragma once

#include "renderer/raster/pixel/screen.glsl"
#include "renderer/shading/color.h"

INPUT(sampler2DRect, coarse, UNIT_SCREEN_EFFECT);

// Within 0.02.
float ArcCosine(float c) {
  float angle = sqrt(1 - abs(c)) * (kPi / 2 - 0.1565 * abs(c));
  return Select(c < 0, kPi - angle, angle);
}

// The bits of a slice up to a direction, evenly by the light that comes from each (Jimenez et al.
// 2016). Both vectors have y toward the viewer. `whole` is the light of all the slice.
uint SectorsTo(vec2 direction, vec2 normal, float whole) {
  vec2 d = normalize(direction);
  float light = normal.y * d.x * abs(d.x) +
                normal.x * (ArcCosine(clamp(d.y, -1, 1)) - abs(d.x) * d.y - kPi / 2);
  // What is nearly in the surface's own plane hides nothing.
  float place = Select(dot(d, normal) < 0.15, sign(d.x), clamp(light / whole, -1, 1));
  return (1u << ToWord(15.5 + 15 * place)) - 1u;
}

// The pixel of the screen that a texel of occlusion is for.
vec2 FinePixel(vec2 texel) { return OnScreen(2 * texel - 0.5); }

void FindOcclusion(vec2 texel) {
  const int kSteps = 6;
  vec2 pixel = FinePixel(texel);
  uvec4 own = Fetch(screen_gbuffer, pixel);
  vec3 p = ScreenPoint(pixel, DepthOf(own));
  vec3 n = UnpackNormal(own);
  vec3 v = -normalize(DirectionOf(p));
  vec2 cell = floor(4 * fract(0.25 * texel));
  float turn = (cell.x + 4 * cell.y + 0.5) / 16;
  vec2 way = OnCircle(0.5 * turn);
  vec3 aside = normalize(vec3(way, 0) - v * dot(vec3(way, 0), v));
  vec2 in_slice = vec2(dot(n, aside), max(dot(n, v), 1e-3));
  vec2 normal = normalize(in_slice);
  float whole = normal.y + abs(normal.x) * ArcCosine(min(normal.y, 1));
  uint hidden = 0u;
  float reach = screen.size.w / (1 << kSteps) * exp2(fract(7 * turn + 0.25 * cell.y));
  for (int i = 0; i < 2 * kSteps * OCCLUDED && Any(HasSurface(own)); ++i) {
    float side = i % 2 == 0 ? 1 : -1;
    vec2 other = OnScreen(pixel + way * (reach * side));
    vec3 offset = ScreenPoint(other, DepthOf(Fetch(screen_gbuffer, other))) - p;
    vec2 front = vec2(side * max(side * dot(offset, aside), 1e-9), dot(offset, v));
    uint sectors = SectorsTo(front, normal, whole) ^
                   SectorsTo(front - vec2(0, 2 * abs(front.x)), normal, whole);
    hidden = hidden | Select(dot(offset, n) > 0.1 * length(offset), sectors, uint(0u));
    reach *= i % 2 == 0 ? 1 : 2;
  }
  // What hides the sky is lit too, and is taken to be as pale as the point.
  float lost = ToFloat(bitCount(hidden)) / 30;
  float paleness = 0.8 * Luminance(UnpackMaterial(own).base_color);
  float share = 1 - lost * (1 - paleness) / (1 - paleness * lost) * whole * length(in_slice);
  Write(vec4(p, Select(HasSurface(own), share, 1)));
}

// Averages `side` by `side` texels of occlusion around a pixel, less those that are off the plane
// through p.
float MeanOcclusion(vec2 pixel, int side, vec3 p, vec3 n) {
  vec3 across = n / (2 * screen.ray.x * (ORTHOGRAPHIC != 0 ? 1 : p.z));
  vec2 first = floor(0.5 * pixel) - (side - 1) / 2;
  vec2 sum = vec2(1e-20);
  for (int i = 0; i < side * side && Any(p.z < kFar); ++i) {
    vec2 texel = clamp(first + vec2(i % side, i / side), vec2(0), SizeOf(coarse) - 1);
    vec4 other = Fetch(coarse, texel);
    float weight = 1 / (1 + min(Square(dot(vec3(other) - p, across)), 1e6));
    vec2 nearness = 2.01 - abs(2 * texel - floor(pixel));
    if (side == 2) weight *= nearness.x * nearness.y;
    sum += vec2(other.w, 1) * weight;
  }
  return Select(p.z < kFar, sum.x / sum.y, 1);
}

void BlurOcclusion(vec2 texel) {
  vec3 p = vec3(Beside(coarse, texel, 0, 0));
  vec2 pixel = FinePixel(texel);
  Write(vec4(p, MeanOcclusion(pixel, BLUR_SIDE, p, UnpackNormal(Fetch(screen_gbuffer, pixel)))));
}
