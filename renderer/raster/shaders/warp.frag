// Reads one face of a curved lens at the place that each pixel's ray meets it.
#include "renderer/raster/shaders/display.glsl"

layout(binding = UNIT_WARP) uniform sampler2DRect places;

// A Catmull-Rom spline, kept within the four nearest texels so that edges do not ring.
vec4 Sharp(vec2 place) {
  vec2 corner = floor(place - 0.5);
  vec2 f = place - 0.5 - corner;
  vec2 weights[4] = {f * (f * (2 - f) - 1) / 2, (f * f * (3 * f - 5) + 2) / 2,
                     f * (f * (4 - 3 * f) + 1) / 2, f * f * (f - 1) / 2};
  vec4 sum = vec4(0);
  vec4 least = vec4(1e38);
  vec4 most = vec4(0);
  for (int i = 0; i < 16; ++i) {
    ivec2 step = ivec2(i % 4, i / 4);
    vec4 texel = texelFetch(samples, ivec2(corner) + step - 1);
    sum += texel * (weights[step.x].x * weights[step.y].y);
    if (step.x % 3 == 0 || step.y % 3 == 0) continue;
    least = min(least, texel);
    most = max(most, texel);
  }
  return clamp(sum, least, most);
}

void main() {
  vec2 place = texelFetch(places, ivec2(v_pixel)).xy;
  vec2 inside = max(place, 2);
  Display(place.x < 0 ? vec4(0, 0, 0, 1) : SHARP != 0 ? Sharp(inside) : texture(samples, place));
}
