// Averages 4 by 4 texels of occlusion.frag, less those off the pixel's own plane. UPSAMPLE takes
// the 2 by 2 of that result which lie around a pixel of the effect.
#include "renderer/raster/shaders/screen.glsl"

layout(binding = UNIT_SCREEN_EFFECT) uniform sampler2DRect coarse;
layout(location = 0) out vec2 open_and_depth;

void main() {
  const int kSide = UPSAMPLE != 0 ? 2 : 4;
  vec2 at = floor(gl_FragCoord.xy) * (UPSAMPLE != 0 ? 1 : 2);
  ivec2 pixel = OnScreen((at + 0.5) / effect_scale);
  uvec4 own = texelFetch(screen, pixel);
  vec3 p = ScreenPoint(pixel, DepthOf(own));
  vec3 n = UnpackNormal(own);
  float tolerance = 4 * screen_ray.x / effect_scale * (ORTHOGRAPHIC != 0 ? 1 : p.z);
  vec2 sum = vec2(0);
  for (int i = 0; i < kSide * kSide; ++i) {
    ivec2 texel = clamp(ivec2(at / 2) + ivec2(i % kSide, i / kSide) - (kSide / 2 - 1), ivec2(0),
                        textureSize(coarse) - 1);
    vec2 other = texelFetch(coarse, texel).xy;
    float off =
        dot(ScreenPoint(OnScreen((texel * 2 + 0.5) / effect_scale), other.y) - p, n) / tolerance;
    float weight = 1 / (1 + min(off * off, 1e6));
    if (UPSAMPLE != 0)
      weight *= (2.01 - abs(texel.x * 2 - at.x)) * (2.01 - abs(texel.y * 2 - at.y));
    sum += vec2(other.x, 1) * weight;
  }
  open_and_depth = vec2(sum.x / sum.y, p.z);
}
