#include "renderer/raster/shaders/deferred.glsl"
#include "renderer/raster/shaders/sky.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0, rgba32f) writeonly uniform image2DRect radiance;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(radiance)))) return;
  uvec4 texel = texelFetch(gbuffer, pixel);
  imageStore(radiance, pixel,
             HasSurface(texel) ? SurfaceRadiance(pixel, texel) : SkyRadiance(pixel));
}
