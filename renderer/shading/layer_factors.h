#pragma once

#include "renderer/shading/portable.h"

SHADING_BEGIN

// The numbers of glTF's material extensions, laid out as a uniform block is.
struct LayerFactors {
  vec3 f0;       // Of a non-metal.
  float glossy;  // 1 if the specular colour's alpha multiplies 1 - roughness.
  vec3 sheen;
  float sheen_roughness;
  vec2 grain;  // The cosine and sine of its turn from the tangent.
  float anisotropy;
  float transmission;
  float iridescence;
  float film_ior;
  float thinnest_film;  // In nanometres.
  float thickest_film;
  float coat;
  float coat_roughness;
  float coat_normal_scale;
  float ior;
  vec3 absorption;  // For each metre of solid glass.
  float unused;
};

SHADING_END
