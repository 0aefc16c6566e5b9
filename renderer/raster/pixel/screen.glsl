// The G-buffer of the whole view, for effects that look beyond their own pixel. See Screen, in
// screen.h.
#pragma once

#include "renderer/raster/pixel/gbuffer.glsl"
#include "renderer/raster/pixel/lighting_block.glsl"

struct Screen {
  vec4 ray;  // As Surroundings.ray.
  // In its pixels. z: the samples of radiance along each; w: how far occlusion is looked for.
  vec4 size;
  vec4 gain_map;  // From a pixel of the part that is being drawn to a texel of the gains.
};

UNIFORMS(Screen, screen, BLOCK_SCREEN);
INPUT(usampler2DRect, screen_gbuffer, UNIT_SCREEN);
INPUT(sampler2DRect, radiances, UNIT_RADIANCE);
INPUT(sampler2DRect, points, UNIT_POINTS);  // Each pixel's normal and depth.

CONSTANT float kFar = 1e9;

// The centre of the nearest pixel.
vec2 OnScreen(vec2 pixel) { return floor(clamp(pixel, vec2(0), vec2(screen.size) - 1)) + 0.5; }

float DepthOf(uvec4 texel) {
  return Select(HasSurface(texel), 1 / UnpackInverseDepth(texel), kFar);
}

vec3 ScreenPoint(vec2 pixel, float z) { return PositionAt(RayThrough(screen.ray, pixel), z); }

vec4 PointOf(uvec4 texel) { return vec4(UnpackNormal(texel), DepthOf(texel)); }

vec3 RadianceAt(vec2 pixel) { return vec3(Fetch(radiances, pixel * screen.size.z)); }
