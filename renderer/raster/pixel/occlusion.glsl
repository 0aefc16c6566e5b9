// What lies about each point: the light that it sends there, and the share of the sky that it
// leaves. Each sample hides a sector of a slice through the hemisphere, as thick as it is far aside
// (Therrien et al. 2023). Samples lie ever twice as far out, so no radius need be set. Pixels of
// each 4 by 4 block take different slices.
#pragma once

#include "renderer/raster/pixel/screen.glsl"
#include "renderer/shading/color.h"

INPUT(sampler2DRect, occlusions, UNIT_SCREEN_EFFECT);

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

float Mirrorlike(SurfaceMaterial material) {
  return material.metallic * Saturate(1.5 - 2.5 * material.roughness);
}

// What a sample sends to a point whose own radiance is `own`. The lesser of two reads leaves out
// highlights, which shine at the camera, and a mirror is taken to show the point's surroundings. A
// side that the camera cannot see is mostly one in shade. A lamp's light is counted already.
vec3 Bounced(vec2 pixel, vec2 way, uvec4 texel, vec3 offset, vec3 own) {
  SurfaceMaterial material = UnpackMaterial(texel);
  vec3 seen = min(RadianceAt(pixel), RadianceAt(pixel + 2 * way)) *
              Select(dot(UnpackNormal(texel), offset) < 0, 1, 0.4);
  return Select(UnpackOcclusion(texel) > 0,
                mix(seen, own * material.base_color, Mirrorlike(material)), vec3(0));
}

void FindOcclusion(vec2 pixel) {
  const int kSteps = 6;
  uvec4 own = Beside(screen_gbuffer, pixel, 0, 0);
  if (OCCLUDED == 0 || !Any(HasSurface(own))) {
    Write(vec4(0, 0, 0, 1));
    return;
  }
  vec3 p = ScreenPoint(pixel, DepthOf(own));
  vec3 n = UnpackNormal(own);
  vec3 v = -normalize(DirectionOf(p));
  vec2 cell = floor(4 * fract(0.25 * pixel));
  float turn = (cell.x + 4 * cell.y + 0.5) / 16;
  vec2 way = OnCircle(0.5 * turn);
  vec3 aside = normalize(vec3(way, 0) - v * dot(vec3(way, 0), v));
  vec2 in_slice = vec2(dot(n, aside), max(dot(n, v), 1e-3));
  vec2 normal = normalize(in_slice);
  float whole = normal.y + abs(normal.x) * ArcCosine(min(normal.y, 1));
  vec3 radiance = RadianceAt(pixel);
  uint hidden = 0u;
  vec3 light = vec3(0);
  float reach = screen.size.w / (1 << kSteps) * exp2(fract(7 * turn + 0.25 * cell.y));
  for (int i = 0; i < 2 * kSteps; ++i) {
    float side = i % 2 == 0 ? 1 : -1;
    vec2 other = OnScreen(pixel + way * (reach * side));
    reach *= i % 2 == 0 ? 1 : 2;
    uvec4 texel = Fetch(screen_gbuffer, other);
    vec3 offset = ScreenPoint(other, DepthOf(texel)) - p;
    Mask above = dot(offset, n) > 0.1 * length(offset) && HasSurface(texel);
    if (!Any(above)) continue;
    vec2 front = vec2(side * max(side * dot(offset, aside), 1e-9), dot(offset, v));
    uint sectors = SectorsTo(front, normal, whole) ^
                   SectorsTo(front - vec2(0, 2 * abs(front.x)), normal, whole);
    sectors = Select(above, sectors & ~hidden, uint(0u));
    if (!Any(sectors > 0u)) continue;
    light += Bounced(other, way * side, texel, offset, radiance) * ToFloat(bitCount(sectors));
    hidden = hidden | sectors;
  }
  float sector = whole * length(in_slice) / 30;
  Write(Select(HasSurface(own), vec4(light * sector, 1 - ToFloat(bitCount(hidden)) * sector),
               vec4(0, 0, 0, 1)));
}

// Averages 4 by 4 pixels, from BLUR_START each way, less those that are off this one's plane.
void BlurOcclusion(vec2 pixel) {
  uvec4 own = Beside(screen_gbuffer, pixel, 0, 0);
  if (!Any(HasSurface(own))) {
    Write(vec4(0, 0, 0, 1));
    return;
  }
  vec3 p = ScreenPoint(pixel, DepthOf(own));
  vec3 across = UnpackNormal(own) / (screen.ray.x * (ORTHOGRAPHIC != 0 ? 1 : p.z));
  vec4 sum = vec4(0);
  float total = 0;
  for (int down = BLUR_START; down < BLUR_START + 4; ++down) {
    for (int right = BLUR_START; right < BLUR_START + 4; ++right) {
      vec3 other = ScreenPoint(pixel + vec2(right, down),
                               DepthOf(Beside(screen_gbuffer, pixel, right, down)));
      float weight = 1 / (1 + 5 * min(Square(dot(other - p, across)), 1e6));
      sum += Beside(occlusions, pixel, right, down) * weight;
      total += weight;
    }
  }
  Write(Select(HasSurface(own), sum / total, vec4(0, 0, 0, 1)));
}
