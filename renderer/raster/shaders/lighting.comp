#include "renderer/raster/shaders/gbuffer.glsl"
#include "renderer/raster/shaders/lighting.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(binding = UNIT_GBUFFER) uniform usampler2D gbuffer;
layout(binding = UNIT_EMISSION) uniform sampler2D emission;
layout(binding = UNIT_SKY) uniform sampler2D sky_map;
layout(binding = 0, rgba32f) writeonly uniform image2D radiance;

vec4 Sky(vec3 direction) {
#if SKY_MAP
  return sky *
         vec4(textureLod(sky_map, LatLongFromDirection(environment_from_view * direction), 0).rgb,
              1);
#else
  return sky;
#endif
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(radiance)))) return;
  uvec4 texel = texelFetch(gbuffer, pixel, 0);
  vec3 direction = RayThrough(vec2(pixel) + 0.5);
  float z = HasSurface(texel) ? 1 / UnpackInverseDepth(texel) : 1;
  vec3 light =
      Reflected(direction * z, UnpackNormal(texel), UnpackMaterial(texel), UnpackOcclusion(texel));
#if EMISSION && FIRST_GROUP
  light += texelFetch(emission, pixel, 0).rgb;
#endif
  imageStore(radiance, pixel, HasSurface(texel) ? vec4(light, 1) : Sky(direction));
}
