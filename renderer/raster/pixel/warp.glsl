// Reads one face of a curved lens at the place that each pixel's ray meets it.
#pragma once

#include "renderer/raster/pixel/display.glsl"

INPUT(sampler2DRect, places, UNIT_WARP);

// A Catmull-Rom spline, kept within the four nearest texels so that edges do not ring.
vec4 Sharp(vec2 place) {
  vec2 corner = floor(place - 0.5);
  vec2 f = place - 0.5 - corner;
  vec2 weights[4] = {f * (f * (2 - f) - 1) * 0.5, (f * f * (3 * f - 5) + 2) * 0.5,
                     f * (f * (4 - 3 * f) + 1) * 0.5, f * f * (f - 1) * 0.5};
  vec4 sum = vec4(0);
  vec4 least = vec4(1e38);
  vec4 most = vec4(0);
  for (int i = 0; i < 16; ++i) {
    vec4 texel = Fetch(radiances, corner + vec2(i % 4 - 1, i / 4 - 1));
    sum += texel * (weights[i % 4].x * weights[i / 4].y);
    if (i % 4 % 3 == 0 || i / 4 % 3 == 0) continue;
    least = min(least, texel);
    most = max(most, texel);
  }
  return clamp(sum, least, most);
}

void WarpPixel(vec2 pixel) {
  vec2 place = FetchPair(places, pixel);
  vec4 light = SUPERSAMPLING > 1 ? Sharp(max(place, 2)) : Bilinear(radiances, place);
  Show(Select(place.x < 0, vec4(0, 0, 0, 1), light));
}
