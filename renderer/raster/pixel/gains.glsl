// Applies what effects.glsl found for each pixel of the screen to the part that is being drawn.
#pragma once

#include "renderer/raster/pixel/screen.glsl"
#include "renderer/shading/color.h"

INPUT(sampler2DRect, gains, UNIT_GAINS);

vec2 InGains(vec2 sample_at) { return vec2(RayThrough(screen.gain_map, sample_at)); }

vec4 WithGain(vec4 light, vec4 gain) {
  return vec4(vec3(light) * gain.w + vec3(gain) * light.w, light.w);
}

// From the four nearest, by how like the sample's surface theirs are (Kopf et al. 2007).
vec4 SampleGain(vec2 sample_at) {
  vec4 own = PointOf(Fetch(gbuffer, sample_at));
  float slope = 0.1 / (screen.ray.x * screen.size.z * (ORTHOGRAPHIC != 0 ? 1 : own.w));
  vec2 at = InGains(sample_at);
  vec4 sum = vec4(0);
  float total = 0;
  for (int i = 0; i < 4; ++i) {
    vec2 texel = floor(at - 0.5) + vec2(i % 2, i / 2) + 0.5;
    vec4 other = Fetch(points, texel);
    vec2 near = 1.01 - abs(texel - at);
    float weight = near.x * near.y /
                   (1 + min(Square(slope * (other.w - own.w)), 1e6) +
                    Square(60 * (1 - dot(vec3(other), vec3(own)))));
    sum += Fetch(gains, texel) * weight;
    total += weight;
  }
  return Select(own.w < kFar, sum / total, vec4(0, 0, 0, 1));
}

// Whether one gain cannot serve all the samples of a pixel, whose mean is `light`.
Mask GainsDiffer(vec2 sample_at, vec4 light, vec4 gain) {
  float change = 0;
  for (int i = 0; i < 4; ++i) {
    vec2 way = i < 2 ? vec2(2 * i - 1, 0) : vec2(0, 2 * i - 5);
    change += abs(Luminance(vec3(WithGain(light, Fetch(gains, InGains(sample_at) + way) - gain))));
  }
  return change > 0.2 * Luminance(vec3(WithGain(light, gain)));
}

void ApplyGain(vec2 pixel) { Write(WithGain(Written(), SampleGain(pixel))); }
