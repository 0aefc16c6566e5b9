// The G-buffer of the whole view, for effects that look beyond their own pixel. See Screen, in
// screen.h.
#include "renderer/raster/shaders/bindings.h"
#include "renderer/raster/shaders/gbuffer.glsl"

layout(std140, binding = BLOCK_SCREEN) uniform Screen {
  vec4 screen_ray;  // As Surroundings.ray.
  vec2 screen_size;
  float effect_scale;  // Texels of an effect, for each of the screen's.
  float screen_reach;  // In the screen's pixels: how far occlusion is looked for.
};
layout(binding = UNIT_SCREEN) uniform usampler2DRect screen;

const float kFar = 1e9;

// What lies behind the camera goes far outside the image.
vec2 ScreenPixelOf(vec3 p) {
  return ((ORTHOGRAPHIC != 0 ? p.xy : p.xy / max(p.z, 1e-6)) - screen_ray.zw) / screen_ray.xy;
}

ivec2 OnScreen(vec2 pixel) { return ivec2(clamp(pixel, vec2(0), screen_size - 1)); }

ivec2 EffectTexel(vec3 p) {
  return ivec2(clamp(ScreenPixelOf(p), vec2(0), screen_size - 1) * effect_scale);
}

float DepthOf(uvec4 texel) { return HasSurface(texel) ? 1 / UnpackInverseDepth(texel) : kFar; }

vec3 ScreenPoint(ivec2 pixel, float z) {
  vec2 at = (pixel + 0.5) * screen_ray.xy + screen_ray.zw;
  return vec3(ORTHOGRAPHIC != 0 ? at : at * z, z);
}

vec3 ToViewer(vec3 p) { return ORTHOGRAPHIC != 0 ? vec3(0, 0, -1) : -normalize(p); }
