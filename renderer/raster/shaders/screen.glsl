// The G-buffer of the whole view, for effects that look beyond their own pixel. See Screen, in
// screen.h.
#include "renderer/raster/shaders/gbuffer.glsl"
#include "renderer/raster/shaders/screen_block.glsl"

layout(binding = UNIT_SCREEN) uniform usampler2DRect screen;

const float kFar = 1e9;

// What lies behind the camera goes far outside the image.
vec2 ScreenPixelOf(vec3 p) {
  return ((ORTHOGRAPHIC != 0 ? p.xy : p.xy / max(p.z, 1e-6)) - screen_ray.zw) / screen_ray.xy;
}

ivec2 OnScreen(vec2 pixel) { return ivec2(clamp(pixel, vec2(0), screen_size - 1)); }

float DepthOf(uvec4 texel) { return HasSurface(texel) ? 1 / UnpackInverseDepth(texel) : kFar; }

vec3 ScreenPoint(ivec2 pixel, float z) {
  vec2 at = (pixel + 0.5) * screen_ray.xy + screen_ray.zw;
  return vec3(ORTHOGRAPHIC != 0 ? at : at * z, z);
}

vec3 ToViewer(vec3 p) { return ORTHOGRAPHIC != 0 ? vec3(0, 0, -1) : -normalize(p); }
