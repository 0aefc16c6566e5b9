// Anti-aliases a pixel on an edge. It follows the step in the picture to both its ends, infers the
// line that would have left such a step, and mixes in the neighbour by the area beyond that line
// (Reshetov 2009; the search by filtered reads is from Lottes' FXAA).
#include "renderer/raster/shaders/display.glsl"

layout(early_fragment_tests) in;

// Only ratios of this are used, so exposure does not matter. The background differs from
// everything, even black.
float Signal(vec4 light) { return sqrt(Luminance(light.rgb)) + 1e4 * (1 - light.a); }

vec4 Neighbour(int x, int y) {
  return texelFetch(samples,
                    clamp(ivec2(v_pixel) + ivec2(x, y), ivec2(0), textureSize(samples) - 1));
}

// Walks along the boundary between two rows. Returns the distance to where it ends, and the change
// of the signal there, which is 0 if it does not end within reach.
vec2 FindEnd(vec2 start, vec2 along, float level, float threshold) {
  const float kStops[5] = {1, 2, 3, 5, 9};
  vec2 end = vec2(12, 0);
  for (int i = 4; i >= 0; --i) {
    float change = Signal(texture(samples, start + along * kStops[i])) - level;
    if (abs(change) > threshold)
      end = vec2(0.5 * (kStops[i] + (i == 0 ? 0 : kStops[max(i - 1, 0)])), change);
  }
  return end;
}

// Mixes with a lean toward the darker, by at most 5 to 3 in weight. Displays compress
// bright values, so an even mix would leave steps on high-contrast edges. Only the ratio of the two
// counts, and coverage against the background mixes evenly.
vec4 Blend(vec4 a, vec4 b, float share) {
  vec2 light = vec2(Luminance(a.rgb) * b.a, Luminance(b.rgb) * a.a) + 1e-20;
  vec2 weights = vec2(1 - share, share) * (light.yx + 0.6 * light);
  return mix(a, b, weights.y / (weights.x + weights.y));
}

void main() {
  vec4 own = Neighbour(0, 0);
  vec4 left = Neighbour(-1, 0);
  vec4 right = Neighbour(1, 0);
  vec4 above = Neighbour(0, -1);
  vec4 below = Neighbour(0, 1);
  float signal = Signal(own);
  vec4 steps = vec4(Signal(left), Signal(right), Signal(above), Signal(below)) - signal;
  vec4 corners = vec4(Signal(Neighbour(-1, -1)), Signal(Neighbour(1, -1)), Signal(Neighbour(-1, 1)),
                      Signal(Neighbour(1, 1))) -
                 signal;

  // The edge runs the way in which the picture bends least.
  float bend_x = 2 * abs(steps.x + steps.y) + abs(corners.x + corners.y - 2 * steps.z) +
                 abs(corners.z + corners.w - 2 * steps.w);
  float bend_y = 2 * abs(steps.z + steps.w) + abs(corners.x + corners.z - 2 * steps.x) +
                 abs(corners.y + corners.w - 2 * steps.y);
  bool level_edge = bend_y >= bend_x;
  vec2 sides = level_edge ? steps.zw : steps.xy;
  bool first = abs(sides.x) >= abs(sides.y);
  vec4 other = level_edge ? (first ? above : below) : (first ? left : right);
  vec2 along = level_edge ? vec2(1, 0) : vec2(0, 1);
  vec2 start = floor(v_pixel) + 0.5 + along.yx * (first ? -0.5 : 0.5);

  float level = Signal(0.5 * (own + other));
  float threshold = 0.2 * max(abs(sides.x), abs(sides.y));
  vec2 back = FindEnd(start, -along, level, threshold);
  vec2 ahead = FindEnd(start, along, level, threshold);
  vec2 nearer = back.x < ahead.x ? back : ahead;
  // The line cuts this pixel only if the other side takes over this row at the nearer end.
  float share = nearer.y * (level - signal) > 0 ? 0.5 - nearer.x / (back.x + ahead.x) : 0;

  // Slopes near 45 degrees and details under a pixel leave no step to follow. Beside a
  // straight edge, a third of the neighbourhood differs.
  float spread = max(max(max(steps.x, steps.y), max(steps.z, steps.w)), 0) -
                 min(min(min(steps.x, steps.y), min(steps.z, steps.w)), 0);
  float isolation =
      Saturate(abs(dot(steps, vec4(2)) + dot(corners, vec4(1))) / (12 * spread + 1e-30));
  Display(Blend(own, other, max(share, 0.75 * (isolation - 1.0 / 3))));
}
