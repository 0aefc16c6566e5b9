// How occlusion and reflections change one sample of each pixel, as gains.glsl reads it. What is
// taken away becomes a factor, so that no other sample of the pixel can go below zero.
#pragma once

#include "renderer/raster/pixel/occlusion.glsl"
#include "renderer/raster/pixel/reflection.glsl"

// The middle sample of each pixel.
void PickSample(vec2 pixel) { Write(Fetch(screen_gbuffer, pixel * SUPERSAMPLING)); }

void FindPoint(vec2 pixel) { Write(PointOf(Beside(screen_gbuffer, pixel, 0, 0))); }

// One sample cannot speak for a pixel that holds an edge.
float Evenness(vec2 pixel, vec3 n) {
  vec2 partner = 1 - 2 * floor(2 * fract(0.5 * pixel));
  vec3 change = abs(UnpackNormal(Fetch(screen_gbuffer, pixel + vec2(partner.x, 0))) - n) +
                abs(UnpackNormal(Fetch(screen_gbuffer, pixel + vec2(0, partner.y))) - n);
  return Saturate(2 - length(change));
}

void FindGain(vec2 pixel) {
  uvec4 own = Beside(screen_gbuffer, pixel, 0, 0);
  if (!Any(HasSurface(own))) {
    Write(vec4(0, 0, 0, 1));
    return;
  }
  Point point =
      PointAt(pixel * screen.size.z, DepthOf(own), UnpackNormal(own), UnpackMaterial(own));
  float share = UnpackOcclusion(own);
  vec4 about = OCCLUDED != 0 ? Beside(occlusions, pixel, 0, 0) : vec4(0, 0, 0, 1);
  float open = clamp(about.w, 0, share);
  vec3 bounced = vec3(about) * Select(share > 0, 1, 0);
  vec3 glossy = GlossySurroundings(point.n, point.v, point.brdf.nv, point.roughness, point.brdf.f0);
  vec3 change = (glossy * (open - share) + bounced) * point.brdf.single +
                (WideSurroundings(point.n) * (open - share) + bounced) *
                    (point.brdf.multiple + point.brdf.diffuse);
  if (REFLECTS != 0) {
    vec4 mirrored =
        Mirrored(point, Select(HasSurface(own) && point.brdf.f90 > 0, Evenness(pixel, point.n), 0));
    change += (vec3(mirrored) - glossy * open - bounced) * point.brdf.single * mirrored.w;
  }
  vec3 before = RadianceAt(pixel);
  vec3 after = max(before + change, 0);
  vec3 kept = 1 + (after - before) / (before + 1e-20);
  float factor = Saturate(min(min(kept.x, kept.y), kept.z));
  Write(Select(HasSurface(own), vec4(after - before * factor, factor), vec4(0, 0, 0, 1)));
}
