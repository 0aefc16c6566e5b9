#include "renderer/raster/shaders/screen.glsl"

layout(binding = UNIT_SCREEN_EFFECT) uniform sampler2DRect coarse;

// Averages `side` by `side` texels of occlusion around a pixel, less those that are
// off the plane through p.
float MeanOcclusion(vec2 at, int side, vec3 p, vec3 n) {
  vec3 across = n / (2 * screen_ray.x * (ORTHOGRAPHIC != 0 ? 1 : p.z));
  vec2 sum = vec2(0);
  for (int i = 0; i < side * side && p.z < kFar; ++i) {
    ivec2 texel = clamp(ivec2(at / 2) + ivec2(i % side, i / side) - (side - 1) / 2, ivec2(0),
                        textureSize(coarse) - 1);
    vec4 other = texelFetch(coarse, texel);
    float off = dot(other.xyz - p, across);
    float weight = 1 / (1 + min(off * off, 1e6));
    if (side == 2) weight *= (2.01 - abs(texel.x * 2 - at.x)) * (2.01 - abs(texel.y * 2 - at.y));
    sum += vec2(other.w, 1) * weight;
  }
  return (sum.x + 1e-20) / (sum.y + 1e-20);
}
