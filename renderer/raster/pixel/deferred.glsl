// The radiance of each pixel of the G-buffer, with coverage in alpha.
#pragma once

#include "renderer/raster/pixel/gbuffer.glsl"
#include "renderer/raster/pixel/lighting.glsl"
#include "renderer/raster/pixel/screen.glsl"

INPUT(sampler2DRect, emission, UNIT_EMISSION);
INPUT(sampler2D, sky_map, UNIT_SKY);

vec4 SkyRadiance(vec2 pixel) {
  if (FIRST_GROUP == 0) return vec4(0);
  if (SKY_MAP == 0) return surroundings.sky;
  vec3 direction = EnvironmentFromView(DirectionOf(RayThrough(surroundings.ray, pixel)));
  return surroundings.sky * vec4(ReadSky(sky_map, LatLongFromDirection(direction)), 1);
}

void LightPixel(vec2 pixel) {
  uvec4 texel = Beside(gbuffer, pixel, 0, 0);
  Mask surface = HasSurface(texel);
  vec4 light = Any(!surface) ? SkyRadiance(pixel) : vec4(0);
  light = Select(surface, vec4(0, 0, 0, 1), light);
  if (SKY_ONLY == 0 && Any(surface)) {
    Point point =
        PointAt(pixel, 1 / UnpackInverseDepth(texel), UnpackNormal(texel), UnpackMaterial(texel));
    vec3 radiance = Reflected(point, UnpackOcclusion(texel));
    if (EMISSION != 0 && FIRST_GROUP != 0) radiance += vec3(Beside(emission, pixel, 0, 0));
    light = Select(surface, vec4(radiance, 1), light);
  }
  Write(light);
}

// Of a further group of lights.
void AddLight(vec2 pixel) { Write(Written() + vec4(vec3(Beside(radiances, pixel, 0, 0)), 0)); }
