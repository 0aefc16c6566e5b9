// What a smooth surface gains by mirroring the image in place of the environment, and its depth.
#define LAYERED 0
#define GLASS 0
#define TRANSLUCENT 0
#define SHADOWED 0
#include "renderer/raster/shaders/lighting.glsl"

layout(binding = UNIT_RADIANCE) uniform sampler2DRect radiance;
layout(location = 0) out vec4 gain_and_depth;

const int kSteps = 24;
const float kRoughest = 0.45;

// A ray as it crosses the screen: the pixel, and a measure of depth that is linear there.
vec3 Projected(vec3 p) { return vec3(ScreenPixelOf(p), ORTHOGRAPHIC != 0 ? -p.z : 1 / p.z); }

float Behind(vec3 at) {
  float z = DepthOf(texelFetch(screen, OnScreen(at.xy)));
  return (ORTHOGRAPHIC != 0 ? -at.z : 1 / at.z) - z;
}

void main() {
  ivec2 pixel = OnScreen(gl_FragCoord.xy / effect_scale);
  uvec4 own = texelFetch(screen, pixel);
  Point point = PointAt(pixel + 0.5, DepthOf(own), UnpackNormal(own), UnpackMaterial(own));
  float trust =
      HasSurface(own) && point.brdf.f90 > 0 ? Saturate((kRoughest - point.roughness) / 0.2) : 0;
  vec3 mirror = reflect(-point.v, point.n);
  float pixel_width = screen_ray.x / effect_scale * (ORTHOGRAPHIC != 0 ? 1 : point.p.z);
  vec3 origin = point.p + point.n * pixel_width;
  float longest = ORTHOGRAPHIC != 0 ? 4 * screen_ray.x * screen_size.x : 100 * origin.z;
  vec3 start = Projected(origin);
  vec3 way =
      Projected(origin + mirror * min(longest, 0.9 * origin.z / max(-mirror.z, 1e-9))) - start;
  vec2 room = (step(0, way.xy) * screen_size - start.xy) / (way.xy + 1e-12);
  way *= Saturate(min(room.x, room.y));

  // Steps lengthen, and the one that crosses a surface is then halved again and again.
  vec2 span = vec2(0);
  bool crossed = false;
  for (int i = 1; i <= kSteps && !crossed && trust > 0; ++i) {
    span = vec2(span.y, Square(float(i) / kSteps));
    vec3 at = start + way * span.y;
    float behind = Behind(at);
    // It may pass far behind what stands in front.
    float stride = abs(ORTHOGRAPHIC != 0 ? way.z * (span.y - span.x)
                                         : 1 / at.z - 1 / (start.z + way.z * span.x));
    crossed = behind > 0 && behind < 2 * stride + pixel_width * length(way.xy) * effect_scale *
                                                      (span.y - span.x) * 4;
  }
  float behind = 0;
  for (int i = 0; i < 6 && crossed; ++i) {
    float middle = (span.x + span.y) / 2;
    behind = Behind(start + way * middle);
    span = behind > 0 ? vec2(span.x, middle) : vec2(middle, span.y);
  }
  vec3 hit = start + way * span.y;
  uvec4 met = texelFetch(screen, OnScreen(hit.xy));
  bool lamp = UnpackOcclusion(met) == 0;
  float hit_width = screen_ray.x / effect_scale * (ORTHOGRAPHIC != 0 ? 1 : DepthOf(met));
  if (!crossed || lamp || Behind(hit) > 12 * hit_width ||
      (UnpackMaterial(met).specular > 0 && dot(UnpackNormal(met), mirror) > 0.1))
    trust = 0;
  vec2 margin = min(hit.xy, screen_size - hit.xy) / screen_size;
  trust *= Saturate(30 * min(margin.x, margin.y));

  // A rough lobe sees a patch.
  float blur = max(0.7 * Square(point.roughness) * distance(hit.xy, start.xy), 0.25 / effect_scale);
  vec3 seen = vec3(0);
  for (int i = 0; i < 4; ++i) {
    vec2 corner = vec2(i % 2 * 2 - 1, i / 2 * 2 - 1);
    seen +=
        texelFetch(radiance, OnScreen(hit.xy + mat2(0.9, 0.4, -0.4, 0.9) * corner * blur)).rgb / 4;
  }
  vec3 replaced = GlossySurroundings(point.n, point.v, point.brdf.nv, point.roughness) *
                  AmbientShare(point, UnpackOcclusion(own));
  gain_and_depth =
      vec4(trust > 0 ? (seen - replaced) * point.brdf.single * trust : vec3(0), point.p.z);
}
