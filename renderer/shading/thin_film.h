// The colours of a thin film, by Belcour and Barla (2017), with the constants of
// KHR_materials_iridescence.
#pragma once

#include "renderer/shading/brdf.h"

SHADING_BEGIN

SHADING_FN float F0Between(float a, float b) { return Square((a - b) / (a + b)); }

// The mean of cos(2 pi path / wavelength + shift) as the eye weighs it, for a path in nanometres.
SHADING_FN vec3 Fringe(float path, vec3 shift) {
  float k = 2.0f * kPi * 1e-3f * path;
  vec3 xyz = vec3(0.8466f, 1.0002f, 1.0012f) * cos(vec3(1.6810f, 1.7953f, 2.2084f) * k + shift) *
             exp(vec3(-4.3278e-3f, -9.3046e-3f, -6.6121e-3f) * (k * k));
  xyz.x += 0.1539f * cos(2.2399f * k + shift.x) * exp(-4.5282e-3f * k * k);
  // sRGB's primaries, scaled so that a flat spectrum is white.
  return vec3(dot(vec3(2.6894f, -1.2757f, -0.4137f), xyz),
              dot(vec3(-1.0221f, 1.9783f, 0.0439f), xyz),
              dot(vec3(0.0612f, -0.2245f, 1.1633f), xyz));
}

// Returns the f0 with which Schlick's formula gives, at the cosine nv, the reflectance of a film on
// a base that has this f0. The thickness is in nanometres.
SHADING_FN vec3 F0UnderFilm(vec3 f0, float ior, float thickness, float nv) {
  float film = mix(1.0f, ior, Saturate(thickness / 0.03f));
  float inside = sqrt(max(1.0f - (1.0f - nv * nv) / (film * film), 0.0f));
  float top = mix(F0Between(film, 1.0f), 1.0f, SchlickWeight(nv));

  vec3 root = sqrt(clamp(f0, 0.0f, 0.9999f));
  vec3 base = (1.0f + root) / (1.0f - root);
  vec3 amplitude = (base - film) / (base + film);
  vec3 bottom = mix(amplitude * amplitude, vec3(1.0f), SchlickWeight(inside));
  // A wave turns over where it meets a denser medium.
  vec3 shift = vec3(Select(base.x < film, 0.0f, kPi), Select(base.y < film, 0.0f, kPi),
                    Select(base.z < film, 0.0f, kPi));

  vec3 round_trip = clamp(bottom * top, 1e-5f, 0.9999f);
  vec3 returned = bottom * Square(1.0f - top) / (1.0f - round_trip);
  vec3 swing = 2.0f * (returned - (1.0f - top)) * sqrt(round_trip);
  float path = 2.0f * film * thickness * inside;
  vec3 reflected = top + returned + swing * Fringe(path, shift) +
                   swing * sqrt(round_trip) * Fringe(2.0f * path, 2.0f * shift);
  float weight = min(SchlickWeight(nv), 0.999f);
  return clamp((reflected - weight) / (1.0f - weight), 0.0f, 1.0f);
}

SHADING_END
