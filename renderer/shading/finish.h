// From the factors and textures of glTF's material extensions to a Finish.
#pragma once

#include "renderer/shading/layer_factors.h"
#include "renderer/shading/layers.h"
#include "renderer/shading/thin_film.h"

SHADING_BEGIN

// What each texture holds at a point.
struct LayerTexels {
  vec4 specular;
  vec4 specular_color;
  vec4 transmission;
  vec4 coat;
  vec4 coat_roughness;
  vec4 coat_normal;
  vec4 sheen_color;
  vec4 sheen_roughness;
  vec4 anisotropy;
  vec4 iridescence;
  vec4 film_thickness;
};

// Those of a material that has no textures.
SHADING_FN LayerTexels BlankTexels() {
  LayerTexels t;
  t.specular = t.specular_color = t.transmission = t.coat = t.coat_roughness = t.sheen_color =
      t.sheen_roughness = t.iridescence = t.film_thickness = vec4(1.0f);
  t.coat_normal = vec4(0.5f, 0.5f, 1.0f, 1.0f);
  t.anisotropy = vec4(1.0f, 0.5f, 1.0f, 1.0f);
  return t;
}

// Unit vectors. The first three are the mesh's, on the viewer's side.
struct TangentFrame {
  vec3 tangent;
  vec3 bitangent;
  vec3 smooth_normal;
  vec3 normal;
  vec3 v;
};

// A fit to the integral of EvalSheen, within 0.08, and 0.013 on average.
SHADING_FN float SheenAlbedo(float nv, float roughness) {
  float root = sqrt(nv);
  return exp(0.0751f - 0.739f * roughness - 0.5568f * root + nv * (0.4529f + 0.3425f * nv) +
             (0.1508f - 0.1585f * root - nv * (0.8388f + 0.6734f * nv)) / roughness);
}

SHADING_FN float BaseRoughness(LayerFactors f, LayerTexels t, float roughness) {
  return Select(f.glossy > 0.0f, 1.0f - (1.0f - roughness) * t.specular_color.w, roughness);
}

// `material` must have BaseRoughness.
SHADING_FN Finish FinishOf(LayerFactors f, LayerTexels t, SurfaceMaterial material,
                           TangentFrame frame) {
  float nv = clamp(dot(frame.normal, frame.v), 1e-3f, 1.0f);
  Finish finish;
  finish.specular = material.specular * t.specular.w;
  finish.transmission = f.transmission * t.transmission.x;
  finish.dielectric_f0 = min(f.f0 * vec3(t.specular_color), vec3(1.0f));
  finish.metal_f0 = material.base_color;
  if (f.iridescence > 0.0f) {
    float share = f.iridescence * t.iridescence.x;
    float thickness = mix(f.thinnest_film, f.thickest_film, t.film_thickness.y);
    finish.dielectric_f0 = mix(finish.dielectric_f0,
                               F0UnderFilm(finish.dielectric_f0, f.film_ior, thickness, nv), share);
    finish.metal_f0 =
        mix(finish.metal_f0, F0UnderFilm(finish.metal_f0, f.film_ior, thickness, nv), share);
  }

  finish.alpha_across = AlphaOf(material.roughness);
  finish.alpha_along = mix(finish.alpha_across, 1.0f, Square(f.anisotropy * t.anisotropy.z));
  finish.roughness = sqrt(sqrt(0.5f * (Square(finish.alpha_along) + Square(finish.alpha_across))));
  vec2 d = vec2(t.anisotropy) * 2.0f - 1.0f;
  vec3 grain = frame.tangent * (f.grain.x * d.x - f.grain.y * d.y + 1e-6f) +
               frame.bitangent * (f.grain.y * d.x + f.grain.x * d.y);
  finish.grain = normalize(grain - frame.normal * dot(grain, frame.normal));

  finish.coat = f.coat * t.coat.x;
  finish.coat_roughness = f.coat_roughness * t.coat_roughness.y;
  vec3 bump = vec3(t.coat_normal) * 2.0f - 1.0f;
  finish.coat_normal =
      normalize((frame.tangent * bump.x + frame.bitangent * bump.y) * f.coat_normal_scale +
                frame.smooth_normal * max(bump.z, 1e-3f));

  float sheen_roughness = max(f.sheen_roughness * t.sheen_roughness.w, 0.1f);
  finish.sheen = f.sheen * vec3(t.sheen_color);
  finish.sheen_power = 0.5f / Square(sheen_roughness);
  finish.sheen_albedo = SheenAlbedo(nv, sheen_roughness);
  return finish;
}

SHADING_END
