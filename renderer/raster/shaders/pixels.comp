// Runs PIXEL_SHADER for each pixel of a rectangle.
layout(local_size_x = 16, local_size_y = 16) in;
layout(location = 0) uniform ivec4 rectangle;
layout(binding = 0, rgba32f) uniform image2DRect float_image;
layout(binding = 1, rgba32ui) writeonly uniform uimage2DRect word_image;
layout(binding = 2, rgba8) writeonly uniform image2DRect color_image;

#define OWN (rectangle.xy + ivec2(gl_GlobalInvocationID.xy))
vec4 Written() { return imageLoad(float_image, OWN); }
void Write(vec4 texel) { imageStore(float_image, OWN, texel); }
void Write(uvec4 texel) { imageStore(word_image, OWN, texel); }
void WriteColor(vec3 color) { imageStore(color_image, OWN, vec4(color, 1)); }

#include "renderer/raster/pixel/shaders.glsl"

void main() {
  if (all(lessThan(ivec2(gl_GlobalInvocationID.xy), rectangle.zw))) PIXEL_SHADER(OWN + 0.5);
}
