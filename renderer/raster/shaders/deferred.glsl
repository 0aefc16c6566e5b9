// The radiance of one pixel of the G-buffer, with coverage in alpha.
#define LAYERED 0
#define GLASS 0
#define TRANSLUCENT 0
#define SHADOWED 1
#include "renderer/raster/shaders/gbuffer.glsl"
#include "renderer/raster/shaders/lighting.glsl"

layout(binding = UNIT_GBUFFER) uniform usampler2DRect gbuffer;
layout(binding = UNIT_EMISSION) uniform sampler2DRect emission;

// `texel` must hold a surface.
vec4 SurfaceRadiance(ivec2 pixel, uvec4 texel) {
  vec3 light = Reflected(PointAt(vec2(pixel) + 0.5, 1 / UnpackInverseDepth(texel),
                                 UnpackNormal(texel), UnpackMaterial(texel)),
                         UnpackOcclusion(texel));
#if EMISSION && FIRST_GROUP
  light += texelFetch(emission, pixel).rgb;
#endif
  return vec4(light, 1);
}
