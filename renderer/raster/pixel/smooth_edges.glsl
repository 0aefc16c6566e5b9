// Anti-aliases a pixel on an edge. It follows the step in the picture to both its ends, infers the
// line that would have left such a step, and mixes in the neighbour by the area beyond that line
// (Reshetov 2009; the search is from Lottes' FXAA).
#pragma once

#include "renderer/raster/pixel/screen.glsl"
#include "renderer/shading/color.h"

// Only ratios of this are used, so exposure does not matter. The background differs from
// everything, even black.
float Signal(vec4 light) { return sqrt(Luminance(vec3(light))) + 1e4 * (1 - light.w); }

// Walks along the boundary between a pixel's row and the one `across` from it. Returns the distance
// to where it ends, and the change of the signal there, which is 0 if it does not end within reach.
vec2 FindEnd(vec2 pixel, vec2 across, vec2 along, float level, float threshold) {
  vec2 end = vec2(12, 0);
  float before = 0;
  for (int i = 0; i < 5 && Any(end.y == 0); ++i) {
    float stop = i < 3 ? i + 1 : 4 * i - 7;
    vec2 at = pixel + along * stop;
    float change = Signal(0.5 * (Fetch(radiances, at) + Fetch(radiances, at + across))) - level;
    end = Select(end.y == 0 && abs(change) > threshold, vec2(0.5 * (before + stop), change), end);
    before = stop;
  }
  return end;
}

float SignalBeside(vec2 pixel, int right, int down) {
  return Signal(Beside(radiances, pixel, right, down));
}

vec4 Smoothed(vec2 pixel, vec4 own) {
  float signal = Signal(own);
  vec4 steps = vec4(SignalBeside(pixel, -1, 0), SignalBeside(pixel, 1, 0),
                    SignalBeside(pixel, 0, -1), SignalBeside(pixel, 0, 1)) -
               signal;
  vec4 corners = vec4(SignalBeside(pixel, -1, -1), SignalBeside(pixel, 1, -1),
                      SignalBeside(pixel, -1, 1), SignalBeside(pixel, 1, 1)) -
                 signal;

  // The edge runs the way in which the picture bends least.
  float bend_x = 2 * abs(steps.x + steps.y) + abs(corners.x + corners.y - 2 * steps.z) +
                 abs(corners.z + corners.w - 2 * steps.w);
  float bend_y = 2 * abs(steps.z + steps.w) + abs(corners.x + corners.z - 2 * steps.x) +
                 abs(corners.y + corners.w - 2 * steps.y);
  Mask level_edge = bend_y >= bend_x;
  vec2 sides = abs(Select(level_edge, vec2(steps.z, steps.w), vec2(steps)));
  vec2 along = Select(level_edge, vec2(1, 0), vec2(0, 1));
  vec2 across = vec2(along.y, along.x) * Select(sides.x >= sides.y, -1, 1);
  vec4 other = Fetch(radiances, pixel + across);

  float level = Signal(0.5 * (own + other));
  float threshold = 0.2 * max(sides.x, sides.y);
  vec2 back = FindEnd(pixel, across, -along, level, threshold);
  vec2 ahead = FindEnd(pixel, across, along, level, threshold);
  vec2 nearer = Select(back.x < ahead.x, back, ahead);
  // The line cuts this pixel only if the other side takes over this row at the nearer end.
  float share = Select(nearer.y * (level - signal) > 0, 0.5 - nearer.x / (back.x + ahead.x), 0);
  // If it does so at both, this is the crest of a curve, which gains no light on its outer side.
  share *= Select(back.y * ahead.y > 0, 0.4, 1);
  // At a true end, both rows look like `other`. Any other change may be texture.
  share *= Saturate(1 - 1.8 * abs(nearer.y / (Signal(other) - level + 1e-20) - 1));

  // Slopes near 45 degrees and details under a pixel leave no step to follow. Beside a
  // straight edge, a third of the neighbourhood differs.
  float spread = max(max(max(steps.x, steps.y), max(steps.z, steps.w)), 0) -
                 min(min(min(steps.x, steps.y), min(steps.z, steps.w)), 0);
  float isolation =
      Saturate(abs(dot(steps, vec4(2)) + dot(corners, vec4(1))) / (12 * spread + 1e-30));
  return mix(own, other, max(share, 0.75 * (isolation - 1.0 / 3)));
}
