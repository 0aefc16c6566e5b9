// Follows the mirror ray of a point across the screen.
#pragma once

#include "renderer/raster/pixel/lighting.glsl"
#include "renderer/raster/pixel/screen.glsl"
#include "renderer/shading/color.h"

// Of a point's depth: how far behind it a ray may pass and still meet it.
CONSTANT float kThickness = 0.006;
CONSTANT float kRoughest = 0.45;

// A ray as it crosses the screen: the pixel, and a measure of depth that is linear there.
vec3 Projected(vec3 p) { return vec3(PixelOf(screen.ray, p), ORTHOGRAPHIC != 0 ? -p.z : 1 / p.z); }

float Behind(vec3 at) {
  return (ORTHOGRAPHIC != 0 ? -at.z : 1 / at.z) - DepthOf(Fetch(screen_gbuffer, vec2(at)));
}

// Returns the share of `way` at which the ray first crosses a surface, or 0. Steps lengthen, and
// the one that crosses is then halved again and again. None is within the ray's own pixel, which
// holds one depth for all of a slope.
float FindCrossing(vec3 start, vec3 way, float scale, Mask wanted) {
  const int kSteps = 20;
  float one_pixel = 1 / max(max(abs(way.x), abs(way.y)), 1);
  float slack = 4 * scale * length(vec2(way)) / screen.size.y;
  vec2 span = vec2(0.5 * one_pixel);
  Mask searching = wanted;
  for (int i = 1; i <= kSteps && Any(searching); ++i) {
    float end = min(max(Square(float(i) / kSteps), i * one_pixel), 1);
    span = Select(searching, vec2(span.y, end), span);
    vec3 at = start + way * span.y;
    float behind = Behind(at);
    // It may pass far behind what stands in front.
    float stride = abs(ORTHOGRAPHIC != 0 ? way.z * (span.y - span.x)
                                         : 1 / at.z - 1 / (start.z + way.z * span.x));
    searching = searching && !(behind > 0 && behind < 2 * stride + slack * (span.y - span.x));
  }
  Mask crossed = wanted && !searching;
  for (int i = 0; i < 6 && Any(crossed); ++i) {
    float middle = 0.5 * (span.x + span.y);
    span = Select(Behind(start + way * middle) > 0, vec2(span.x, middle), vec2(middle, span.y));
  }
  return Select(crossed, span.y, 0);
}

// Four taps cannot average a highlight or a lamp, so they leave it out.
vec3 PatchAt(vec2 centre, float radius) {
  vec3 taps[4];
  vec2 arm = vec2(0.5, 1.3) * radius;
  float least = 1e38;
  for (int i = 0; i < 4; ++i) {
    taps[i] = RadianceAt(centre + arm);
    least = min(least, Luminance(taps[i]));
    arm = vec2(-arm.y, arm.x);
  }
  vec4 sum = vec4(0);
  for (int i = 0; i < 4; ++i)
    sum += vec4(taps[i], 1) / (1 + Luminance(taps[i]) / (4 * least + 1e-20));
  return vec3(sum) / max(sum.w, 1e-30);
}

// Returns the radiance that it meets, and how far to trust that.
vec4 Mirrored(IN(Point) point, float trust) {
  trust *= Saturate((kRoughest - point.roughness) / 0.2);
  if (!Any(trust > 0)) return vec4(0);
  vec2 size = vec2(screen.size);
  vec3 mirror = reflect(-point.v, point.n);
  float scale = ORTHOGRAPHIC != 0 ? screen.ray.x * size.y : point.p.z;
  vec3 origin = point.p + point.n * (1e-3 * scale);
  float longest = ORTHOGRAPHIC != 0 ? 4 * screen.ray.x * size.x : 100 * origin.z;
  vec3 start = Projected(origin);
  vec3 way =
      Projected(origin + mirror * min(longest, 0.9 * origin.z / max(-mirror.z, 1e-9))) - start;
  vec2 room = (step(0, vec2(way)) * size - vec2(start)) / (vec2(way) + 1e-12);
  way *= Saturate(min(room.x, room.y));

  float crossing = FindCrossing(start, way, scale, trust > 0);
  vec3 hit = start + way * crossing;
  uvec4 met = Fetch(screen_gbuffer, vec2(hit));
  Mask lamp = UnpackOcclusion(met) == 0;
  Mask from_behind = UnpackMaterial(met).specular > 0 && dot(UnpackNormal(met), mirror) > 0;
  trust *= Saturate(2 - Behind(hit) / (kThickness * (ORTHOGRAPHIC != 0 ? scale : DepthOf(met))));
  vec2 margin = min(vec2(hit), size - vec2(hit)) / size;
  trust *= Saturate(30 * min(margin.x, margin.y));

  // A rough lobe sees a patch. One ray cannot blur an outline, so it counts for less as that grows.
  float blur = max(0.7 * Square(point.roughness) * length(vec2(way)) * crossing, 0.25);
  trust = trust / (1 + Square(blur / (0.01 * size.y)));
  return Select(crossing > 0 && !lamp && !from_behind, vec4(PatchAt(vec2(hit), blur), trust),
                vec4(0));
}
