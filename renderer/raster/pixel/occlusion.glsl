// What lies about each point: the light that it sends there, and the share of the sky that it
// leaves. Each sample hides a sector of a slice through the hemisphere, as thick as it is far aside
// (Therrien et al. 2023). Samples lie ever twice as far out, so no radius need be set. The pixels
// of each square cell share out 16 slices.
#pragma once

#include "renderer/raster/pixel/screen.glsl"
#include "renderer/shading/color.h"

INPUT(sampler2DRect, occlusions, UNIT_SCREEN_EFFECT);
INPUT(sampler2DRect, senders, UNIT_SENDERS);

float Mirrorlike(SurfaceMaterial material) {
  return material.metallic * Saturate(1.5 - 2.5 * material.roughness);
}

// What a pixel sends to the points about it and, in three bytes, the share of their own light that
// it sends back: a mirror is taken to show their surroundings. Its neighbours cap it, to leave out
// highlights, which shine at the camera. A lamp's light is counted already.
void FindSender(vec2 pixel) {
  uvec4 own = Beside(screen_gbuffer, pixel, 0, 0);
  SurfaceMaterial material = UnpackMaterial(own);
  float mirror = Mirrorlike(material);
  float apart = ceil(0.5 * screen.size.z) / screen.size.z;
  vec2 across = vec2(apart, -apart);
  vec3 beside = min(RadianceAt(pixel + across), RadianceAt(pixel - across)) +
                min(RadianceAt(pixel + apart), RadianceAt(pixel - apart));
  vec3 seen = min(RadianceAt(pixel), 0.5 * beside) * (1 - mirror);
  vec3 bytes = floor(material.base_color * (255 * mirror) + 0.5);
  Write(Select(UnpackOcclusion(own) > 0, vec4(seen, dot(bytes, vec3(1, 256, 65536))), vec4(0)));
}

// A side that the camera cannot see is mostly one in shade.
vec3 Bounced(vec4 sender, Mask facing, vec3 own) {
  uint bytes = ToWord(sender.w);
  return vec3(sender) * Select(facing, 1, 0.4) +
         own * vec3(Field(bytes, 0, 8), Field(bytes, 8, 8), Field(bytes, 16, 8));
}

// Within 0.02.
float ArcCosine(float c) { return sqrt(1 - c) * (kPi / 2 - 0.1565 * c); }

// The bits of a slice up to the direction d, evenly by the light that comes from each (Jimenez et
// al. 2016). Both vectors have y toward the viewer. `scale` is 1 / the light of all the slice.
uint SectorsTo(vec2 d, vec2 normal, float scale) {
  float inverse_length2 = 1 / dot(d, d);
  float sine2 = d.x * d.x * inverse_length2;
  float both = abs(d.x * d.y) * inverse_length2;
  // asin(y) + xy for a unit vector, within 0.02 and with no root.
  float swept = kPi / 2 * (1 - sine2) + both * (2 * sine2 - 0.92 * both * (2 * sine2 - 1));
  float light =
      normal.y * Select(d.x < 0, -sine2, sine2) - normal.x * Select(d.y < 0, -swept, swept);
  // What is nearly in the surface's own plane hides nothing.
  float rise = dot(d, normal);
  float place = Select(rise * abs(rise) * inverse_length2 < 0.0225, Select(d.x < 0, -1, 1),
                       clamp(light * scale, -1, 1));
  return (1u << ToWord(15.5 + 15 * place)) - 1u;
}

// The light from one slice, and the share that it hides. `turn` picks it, from 0 to 1.
vec4 FromSlice(vec2 pixel, vec3 p, vec3 n, vec3 v, vec3 radiance, float turn) {
  const int kSteps = 6;
  vec2 way = OnCircle(0.5 * turn);
  vec3 aside = normalize(vec3(way, 0) - v * dot(vec3(way, 0), v));
  vec2 in_slice = vec2(dot(n, aside), max(dot(n, v), 1e-3));
  vec2 normal = normalize(in_slice);
  float whole = normal.y + abs(normal.x) * ArcCosine(min(normal.y, 1));
  float scale = 1 / whole;
  uint hidden = 0u;
  vec3 light = vec3(0);
  float reach = screen.size.w / (1 << kSteps) * exp2(fract(7 * turn + 0.25 * floor(4 * turn)));
  for (int i = 0; i < 2 * kSteps; ++i) {
    float side = i % 2 == 0 ? 1 : -1;
    vec2 at = OnScreen(pixel + way * (reach * side));
    reach *= i % 2 == 0 ? 1 : 2;
    vec4 other = Fetch(points, at);
    vec3 offset = ScreenPoint(at, other.w) - p;
    float rise = dot(offset, n);
    Mask above = rise * abs(rise) > 0.01 * dot(offset, offset) && other.w < kFar;
    if (!Any(above)) continue;
    vec2 front = vec2(side * max(side * dot(offset, aside), 1e-9), dot(offset, v));
    uint sectors = SectorsTo(front, normal, scale) ^
                   SectorsTo(front - vec2(0, 2 * abs(front.x)), normal, scale);
    sectors = Select(above, sectors & ~hidden, uint(0u));
    if (!Any(sectors > 0u)) continue;
    light += Bounced(Fetch(senders, at), dot(vec3(other), offset) < 0, radiance) *
             ToFloat(bitCount(sectors));
    hidden = hidden | sectors;
  }
  return vec4(light, ToFloat(bitCount(hidden))) * (whole * length(in_slice) / 30);
}

// If OCCLUDED, `occlusions` is what source_shadows.glsl found.
void FindOcclusion(vec2 pixel) {
  vec4 own = Beside(points, pixel, 0, 0);
  if (!Any(own.w < kFar)) {
    Write(vec4(0, 0, 0, 1));
    return;
  }
  vec3 p = ScreenPoint(pixel, own.w);
  vec3 v = -normalize(DirectionOf(p));
  vec3 radiance = RadianceAt(pixel) / 255;
  float first = dot(floor(CELL_SIDE * fract(pixel / CELL_SIDE)), vec2(1, CELL_SIDE)) + 0.5;
  vec4 sum = vec4(0);
  for (int slice = 0; slice < 16; slice += CELL_SIDE * CELL_SIDE)
    sum += FromSlice(pixel, p, vec3(own), v, radiance, (first + slice) / 16);
  sum *= CELL_SIDE * CELL_SIDE / 16.0;
  vec4 sources = OCCLUDED != 0 ? Beside(occlusions, pixel, 0, 0) : vec4(0, 0, 0, 1);
  Write(
      Select(own.w < kFar, vec4(vec3(sum), sources.w - sum.w * (1 - sources.x)), vec4(0, 0, 0, 1)));
}

// Averages a cell of pixels, from BLUR_START each way, less those that are off this one's plane.
void BlurOcclusion(vec2 pixel) {
  vec4 own = Beside(points, pixel, 0, 0);
  if (!Any(own.w < kFar)) {
    Write(vec4(0, 0, 0, 1));
    return;
  }
  vec3 p = ScreenPoint(pixel, own.w);
  vec3 across = vec3(own) / (screen.ray.x * (ORTHOGRAPHIC != 0 ? 1 : p.z));
  vec4 sum = vec4(0);
  float total = 0;
  for (int down = BLUR_START; down < BLUR_START + CELL_SIDE; ++down) {
    for (int right = BLUR_START; right < BLUR_START + CELL_SIDE; ++right) {
      vec3 other = ScreenPoint(pixel + vec2(right, down), Beside(points, pixel, right, down).w);
      float weight = 1 / (1 + 5 * min(Square(dot(other - p, across)), 1e6));
      sum += Beside(occlusions, pixel, right, down) * weight;
      total += weight;
    }
  }
  Write(Select(own.w < kFar, sum / total, vec4(0, 0, 0, 1)));
}
