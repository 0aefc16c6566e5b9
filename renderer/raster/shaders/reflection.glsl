// Follows the mirror ray of a point across the screen.
#include "renderer/raster/shaders/lighting.glsl"
#include "renderer/raster/shaders/screen.glsl"
#include "renderer/shading/color.h"

layout(binding = UNIT_RADIANCE) uniform sampler2DRect radiance;

// Of a point's depth: how far behind it a ray may pass and still meet it.
const float kThickness = 0.006;
const int kSteps = 20;
const float kRoughest = 0.45;

vec3 RadianceAt(vec2 pixel) {
  return texelFetch(radiance, ivec2(clamp(pixel, vec2(0), screen_size - 0.01) * radiance_scale))
      .rgb;
}

// A ray as it crosses the screen: the pixel, and a measure of depth that is linear there.
vec3 Projected(vec3 p) { return vec3(ScreenPixelOf(p), ORTHOGRAPHIC != 0 ? -p.z : 1 / p.z); }

float Behind(vec3 at) {
  float z = DepthOf(texelFetch(screen, OnScreen(at.xy)));
  return (ORTHOGRAPHIC != 0 ? -at.z : 1 / at.z) - z;
}

// Returns the radiance that it meets, and how far to trust that.
vec4 Mirrored(Point point, float trust) {
  trust *= Saturate((kRoughest - point.roughness) / 0.2);
  vec3 mirror = reflect(-point.v, point.n);
  float scale = ORTHOGRAPHIC != 0 ? screen_ray.x * screen_size.y : point.p.z;
  vec3 origin = point.p + point.n * (1e-3 * scale);
  float longest = ORTHOGRAPHIC != 0 ? 4 * screen_ray.x * screen_size.x : 100 * origin.z;
  vec3 start = Projected(origin);
  vec3 way =
      Projected(origin + mirror * min(longest, 0.9 * origin.z / max(-mirror.z, 1e-9))) - start;
  vec2 room = (step(0, way.xy) * screen_size - start.xy) / (way.xy + 1e-12);
  way *= Saturate(min(room.x, room.y));

  // Steps lengthen, and the one that crosses a surface is then halved again and again.
  // None is within the ray's own pixel, which holds one depth for all of a slope.
  float one_pixel = 1 / max(max(abs(way.x), abs(way.y)), 1);
  vec2 span = vec2(0.5 * one_pixel);
  bool crossed = false;
  for (int i = 1; i <= kSteps && !crossed && trust > 0; ++i) {
    span = vec2(span.y, min(max(Square(float(i) / kSteps), i * one_pixel), 1));
    vec3 at = start + way * span.y;
    float behind = Behind(at);
    // It may pass far behind what stands in front.
    float stride = abs(ORTHOGRAPHIC != 0 ? way.z * (span.y - span.x)
                                         : 1 / at.z - 1 / (start.z + way.z * span.x));
    crossed = behind > 0 &&
              behind < 2 * stride + 4 * scale * length(way.xy) / screen_size.y * (span.y - span.x);
  }
  for (int i = 0; i < 6 && crossed; ++i) {
    float middle = (span.x + span.y) / 2;
    span = Behind(start + way * middle) > 0 ? vec2(span.x, middle) : vec2(middle, span.y);
  }
  vec3 hit = start + way * span.y;
  uvec4 met = texelFetch(screen, OnScreen(hit.xy));
  bool lamp = UnpackOcclusion(met) == 0;
  bool from_behind = UnpackMaterial(met).specular > 0 && dot(UnpackNormal(met), mirror) > 0;
  if (!crossed || lamp || from_behind) trust = 0;
  trust *= Saturate(2 - Behind(hit) / (kThickness * (ORTHOGRAPHIC != 0 ? scale : DepthOf(met))));
  vec2 margin = min(hit.xy, screen_size - hit.xy) / screen_size;
  trust *= Saturate(30 * min(margin.x, margin.y));

  // A rough lobe sees a patch. Four taps cannot average a highlight or a lamp, so they leave it
  // out.
  float blur = max(0.7 * Square(point.roughness) * distance(hit.xy, start.xy), 0.25);
  // Nor can one ray blur an outline, so it counts for less as the patch grows.
  trust /= 1 + Square(blur / (0.01 * screen_size.y));
  mat4x3 taps;
  for (int i = 0; i < 4; ++i) {
    vec2 corner = vec2(i % 2 * 2 - 1, i / 2 * 2 - 1);
    taps[i] = RadianceAt(hit.xy + mat2(0.9, 0.4, -0.4, 0.9) * corner * blur);
  }
  vec4 levels = kLuminance * taps;
  vec2 least = min(levels.xy, levels.zw);
  vec4 weights = 1 / (1 + levels / (4 * min(least.x, least.y) + 1e-20));
  return vec4(taps * weights / max(dot(weights, vec4(1)), 1e-30), trust);
}
