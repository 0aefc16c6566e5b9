// How much of the sky a point sees, at half the screen's resolution. Each sample hides a sector of
// a slice through the hemisphere, as thick as it is far aside (Therrien et al. 2023). Samples lie
// ever twice as far out, so no radius need be set. Pixels of each 4 by 4 block take different
// slices.
#define VARYING_BLOCK in
#include "renderer/raster/shaders/screen.glsl"
#include "renderer/shading/color.h"

layout(location = 0) out vec4 point_and_share;

const int kSteps = 6;

// Within 0.02.
float ArcCosine(float c) {
  float angle = sqrt(1 - abs(c)) * (kPi / 2 - 0.1565 * abs(c));
  return c < 0 ? kPi - angle : angle;
}

// The bits of a slice up to a direction, evenly by the light that comes from each (Jimenez et al.
// 2016). Both vectors have y toward the viewer. `whole` is the light of all the slice.
uint SectorsTo(vec2 direction, vec2 normal, float whole) {
  vec2 d = direction * inversesqrt(dot(direction, direction));
  float light = normal.y * d.x * abs(d.x) +
                normal.x * (ArcCosine(clamp(d.y, -1, 1)) - abs(d.x) * d.y - kPi / 2);
  // What is nearly in the surface's own plane hides nothing.
  float place = dot(d, normal) < 0.15 ? sign(d.x) : clamp(light / whole, -1, 1);
  return (1u << int(15 + 15 * place + 0.5)) - 1u;
}

void main() {
  ivec2 pixel = OnScreen((floor(gl_FragCoord.xy) * 2 + 0.5));
  uvec4 own = texelFetch(screen, pixel);
  vec3 p = ScreenPoint(pixel, DepthOf(own));
  vec3 n = UnpackNormal(own);
  vec3 v = ToViewer(p);
  ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
  float turn = (cell.x + 4 * cell.y + 0.5) / 16;
  vec2 way = vec2(cos(turn * kPi), sin(turn * kPi));
  vec3 aside = normalize(vec3(way, 0) - v * dot(vec3(way, 0), v));
  vec2 in_slice = vec2(dot(n, aside), max(dot(n, v), 1e-3));
  vec2 normal = normalize(in_slice);
  float whole = normal.y + abs(normal.x) * ArcCosine(min(normal.y, 1));
  uint hidden = 0u;
  float reach = screen_reach / (1 << kSteps) * exp2(fract(7 * turn + 0.25 * cell.y));
  for (int i = 0; i < 2 * kSteps * OCCLUDED && HasSurface(own); ++i) {
    float side = i % 2 == 0 ? 1 : -1;
    ivec2 other = OnScreen(pixel + 0.5 + way * (reach * side));
    vec3 offset = ScreenPoint(other, DepthOf(texelFetch(screen, other))) - p;
    vec2 front = vec2(side * max(side * dot(offset, aside), 1e-9), dot(offset, v));
    uint sectors = SectorsTo(front, normal, whole) ^
                   SectorsTo(front - vec2(0, 2 * abs(front.x)), normal, whole);
    if (dot(offset, n) > 0.1 * length(offset)) hidden |= sectors;
    reach *= i % 2 == 0 ? 1 : 2;
  }
  // What hides the sky is lit too, and is taken to be as pale as the point.
  float lost = bitCount(hidden) / 30.0;
  float paleness = 0.8 * Luminance(UnpackMaterial(own).base_color);
  float share = 1 - lost * (1 - paleness) / (1 - paleness * lost) * whole * length(in_slice);
  point_and_share = vec4(p, HasSurface(own) ? share : 1);
}
