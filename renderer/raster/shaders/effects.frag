// How occlusion and reflections change one sample of each pixel, as gains.glsl reads it. What is
// taken away becomes a factor, so that no other sample of the pixel can go below zero.
#define LAYERED 0
#define GLASS 0
#define TRANSLUCENT 0
#define SHADOWED 0
#define VARYING_BLOCK in
#include "renderer/raster/shaders/occlusion_mean.glsl"
#include "renderer/raster/shaders/reflection.glsl"

layout(location = 0) out vec4 gain;

void main() {
  ivec2 pixel = OnScreen(gl_FragCoord.xy);
  uvec4 own = texelFetch(screen, pixel);
  Point point =
      PointAt((pixel + 0.5) * radiance_scale, DepthOf(own), UnpackNormal(own), UnpackMaterial(own));
  float share = UnpackOcclusion(own);
  vec3 glossy =
      GlossySurroundings(point.n, point.v, point.brdf.nv, point.roughness) * point.brdf.single;
  vec3 change = vec3(0);
#if OCCLUDED
  float open = clamp(MeanOcclusion(floor(gl_FragCoord.xy), 2, point.p, point.n), 0, share);
  change = FromSurroundings(point) * (open - share);
  share = open;
#endif
#if REFLECTS
  // One sample cannot speak for a pixel that holds an edge.
  float evenness = Saturate(2 - 5 * length(fwidthFine(point.n)));
  vec4 mirrored = Mirrored(point, HasSurface(own) && point.brdf.f90 > 0 ? evenness : 0);
  if (mirrored.a > 0) change += (mirrored.rgb * point.brdf.single - glossy * share) * mirrored.a;
#endif
  vec3 before = RadianceAt(pixel + 0.5);
  vec3 after = max(before + change, 0);
  vec3 kept = (after + 1e-20) / (before + 1e-20);
  float factor = min(min(kept.r, kept.g), min(kept.b, 1));
  gain = HasSurface(own) ? vec4(after - before * factor, factor) : vec4(0, 0, 0, 1);
}
