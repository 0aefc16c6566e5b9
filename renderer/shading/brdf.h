// glTF's metallic-roughness material, with the energy that single scattering loses put back
// (Kulla and Conty 2017). It is the sum of three reciprocal lobes:
//   single   GGX with height-correlated Smith masking and Schlick's Fresnel term
//   multiple what a rough metal reflects after several bounces
//   diffuse  what a non-metal's single lobe lets through, on the way in and on the way out
// A white surface therefore reflects all the light that it receives, at any roughness.
//
// n, v (to the viewer) and l (to the light) are unit vectors in one frame. alpha = roughness^2.
#pragma once

#include "renderer/shading/portable.h"

SHADING_BEGIN

// Reflectance at normal incidence for an index of refraction of 1.5.
SHADING_CONST float kDielectricF0 = 0.04f;
// Keeps the highlight of a light that has no size finite.
SHADING_CONST float kMinAlpha = 0.002f;

struct SurfaceMaterial {
  vec3 base_color;
  float metallic;
  float roughness;
  float specular;
};

// The share of light from one direction that the single lobe reflects, at one roughness; and the
// same averaged over the hemisphere by cosine. They are tabulated by TabulateAlbedo.
struct LobeAlbedo {
  float mirror;      // With a Fresnel term of 1.
  float dielectric;  // With that of a non-metal.
  float mean_mirror;
  float mean_dielectric;
};

// The table's steps of cosine and of roughness are so fine that the nearest entry will do.
SHADING_CONST int kAlbedoLastColumn = 250;
SHADING_CONST int kAlbedoLastRow = 200;
SHADING_CONST vec2 kAlbedoTableSteps = vec2(kAlbedoLastColumn, kAlbedoLastRow);

// All of the BRDF that does not depend on the light.
struct Brdf {
  float alpha2;
  float nv;
  float specular;
  vec3 f0;
  float f90;
  vec3 single;  // Albedo of each lobe, seen from v.
  vec3 multiple;
  vec3 diffuse;
  float multiple_norm;  // 1 / the integral of each wide lobe's shape in l, times the cosine.
  float diffuse_norm;
};

SHADING_FN float AlphaOf(float roughness) { return max(roughness * roughness, kMinAlpha); }

// Walter et al. 2007.
SHADING_FN float GgxDistribution(float alpha2, float nh2) {
  return alpha2 / (kPi * Square(max(1.0f - nh2, 0.0f) + alpha2 * nh2));
}

// Masking and shadowing, divided by 4 nv nl (Heitz 2014).
SHADING_FN float SmithVisibility(float alpha2, float nv, float nl) {
  return 0.5f / (nl * sqrt(alpha2 + (1.0f - alpha2) * nv * nv) +
                 nv * sqrt(alpha2 + (1.0f - alpha2) * nl * nl));
}

// How far reflectance has risen from f0 toward f90 (Schlick 1994).
SHADING_FN float SchlickWeight(float vh) { return Square(Square(1.0f - vh)) * (1.0f - vh); }

// Albedo is linear in f0 and f90, so the two tabulated cases give every other.
SHADING_FN vec3 SingleAlbedo(vec3 f0, float f90, LobeAlbedo seen) {
  float of_f90 = (seen.dielectric - kDielectricF0 * seen.mirror) / (1.0f - kDielectricF0);
  return f0 * (seen.mirror - of_f90) + vec3(f90 * of_f90);
}

// `seen` is for the cosine nv, which must be positive.
SHADING_FN Brdf MakeBrdf(SurfaceMaterial material, float nv, LobeAlbedo seen) {
  Brdf brdf;
  brdf.alpha2 = Square(AlphaOf(material.roughness));
  brdf.nv = nv;
  brdf.specular = material.specular;
  brdf.f0 = mix(vec3(kDielectricF0 * material.specular), material.base_color, material.metallic);
  brdf.f90 = mix(material.specular, 1.0f, material.metallic);
  brdf.single = SingleAlbedo(brdf.f0, brdf.f90, seen);

  // The cosine-weighted mean of Schlick's weight is 1/21.
  vec3 fresnel = mix(material.base_color, vec3(1.0f), 1.0f / 21.0f);
  vec3 bounced =
      fresnel * fresnel * seen.mean_mirror / (1.0f - fresnel * (1.0f - seen.mean_mirror));
  brdf.multiple = bounced * (material.metallic * (1.0f - seen.mirror));
  brdf.multiple_norm = 1.0f / (kPi * max(1.0f - seen.mean_mirror, 1e-4f));

  brdf.diffuse = material.base_color *
                 ((1.0f - material.metallic) * (1.0f - material.specular * seen.dielectric));
  brdf.diffuse_norm = 1.0f / (kPi * (1.0f - material.specular * seen.mean_dielectric));
  return brdf;
}

// Of a facet that is seen at the cosine vh.
SHADING_FN vec3 Reflectance(Brdf brdf, float vh) {
  float weight = SchlickWeight(vh);
  return brdf.f0 * (1.0f - weight) + vec3(brdf.f90 * weight);
}

// The multiple and diffuse lobes. `lit` is for the cosine nl.
SHADING_FN vec3 EvalWideLobes(Brdf brdf, LobeAlbedo lit) {
  return brdf.multiple * ((1.0f - lit.mirror) * brdf.multiple_norm) +
         brdf.diffuse * ((1.0f - brdf.specular * lit.dielectric) * brdf.diffuse_norm);
}

// Returns the BRDF in 1/sr, without the cosine. `lit` is for the cosine nl, which is at least 0.
SHADING_FN vec3 EvalBrdf(Brdf brdf, vec3 n, vec3 v, vec3 l, float nl, LobeAlbedo lit) {
  vec3 h = v + l;
  float length2 = max(dot(h, h), 1e-12f);
  float vh = min(0.5f * sqrt(length2), 1.0f);
  float microfacets = GgxDistribution(brdf.alpha2, Square(dot(n, h)) / length2) *
                      SmithVisibility(brdf.alpha2, brdf.nv, nl);
  return Reflectance(brdf, vh) * microfacets + EvalWideLobes(brdf, lit);
}

// Of unpolarised light that meets a smooth face of glass. `eta` is the index of refraction beyond
// the face, over that before it.
SHADING_FN float FresnelReflectance(float cosine, float eta) {
  float beyond = sqrt(max(1.0f - (1.0f - cosine * cosine) / (eta * eta), 0.0f));
  return 0.5f * (Square((cosine - eta * beyond) / max(cosine + eta * beyond, 1e-20f)) +
                 Square((eta * cosine - beyond) / max(eta * cosine + beyond, 1e-20f)));
}

// Of both faces of a thin sheet, with all the bounces between them, from that of one.
SHADING_FN float SheetReflectance(float face) { return 2.0f * face / (1.0f + face); }

SHADING_END
