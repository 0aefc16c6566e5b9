// What glTF's extensions add to brdf.h: a non-metal's own reflectance, brushed facets, and a cover
// of sheen and clear coat. The cover's albedo is taken from what lies under it.
#pragma once

#include "renderer/shading/brdf.h"

SHADING_BEGIN

// All of that at one point, for one viewer.
struct Finish {
  vec3 dielectric_f0;
  vec3 metal_f0;
  float specular;
  float roughness;  // Of the even surface that reflects as much as the brushed one.
  float alpha_along;
  float alpha_across;
  vec3 grain;  // A unit tangent.
  float transmission;
  float coat;
  float coat_roughness;
  vec3 coat_normal;
  vec3 sheen;
  float sheen_power;
  float sheen_albedo;  // Of white sheen; it may be over 1.
};

SHADING_FN float Peak(vec3 color) { return max(max(color.x, color.y), color.z); }

// The same entries of the table, for a non-metal that reflects f0 head-on.
SHADING_FN LobeAlbedo WithF0(LobeAlbedo albedo, float f0) {
  float share = (f0 - kDielectricF0) / (1.0f - kDielectricF0);
  albedo.dielectric = mix(albedo.dielectric, albedo.mirror, share);
  albedo.mean_dielectric = min(mix(albedo.mean_dielectric, albedo.mean_mirror, share), 0.9999f);
  return albedo;
}

// As MakeBrdf. `material` must have the finish's roughness and specular.
SHADING_FN Brdf MakeFinishedBrdf(SurfaceMaterial material, Finish finish, float nv,
                                 LobeAlbedo seen) {
  Brdf brdf = MakeBrdf(material, nv, WithF0(seen, Peak(finish.dielectric_f0)));
  brdf.f0 = mix(finish.dielectric_f0 * material.specular, finish.metal_f0, material.metallic);
  brdf.single = SingleAlbedo(brdf.f0, brdf.f90, seen);
  return brdf;
}

// The next three take directions in the frame of the grain, across it, and the normal.
SHADING_FN float BrushedDistribution(Finish finish, vec3 h) {
  vec3 stretched = vec3(h.x / finish.alpha_along, h.y / finish.alpha_across, h.z);
  return 1.0f / (kPi * finish.alpha_along * finish.alpha_across *
                 Square(dot(stretched, stretched) / dot(h, h)));
}

SHADING_FN float BrushedSpread(Finish finish, vec3 w) {
  return sqrt(Square(w.x * finish.alpha_along) + Square(w.y * finish.alpha_across) + w.z * w.z);
}

// As EvalBrdf.
SHADING_FN vec3 EvalFinishedBrdf(Brdf brdf, Finish finish, vec3 v, vec3 l, LobeAlbedo lit) {
  vec3 h = v + l + vec3(0.0f, 0.0f, 1e-9f);
  float microfacets =
      BrushedDistribution(finish, h) * 0.5f /
      (max(l.z, 0.0f) * BrushedSpread(finish, v) + brdf.nv * BrushedSpread(finish, l));
  return Reflectance(brdf, min(0.5f * sqrt(dot(h, h)), 1.0f)) * microfacets +
         EvalWideLobes(brdf, WithF0(lit, Peak(finish.dielectric_f0)));
}

// Each albedo is seen from v, and counts what lies over its layer.
struct Cover {
  float coat_nv;
  float coat_albedo;
  vec3 sheen;
  vec3 sheen_albedo;
  float under;  // The share that is left for the base.
};

// `seen` is for the coat's roughness and `coat_nv`.
SHADING_FN Cover MakeCover(Finish finish, float coat_nv, LobeAlbedo seen) {
  Cover cover;
  cover.coat_nv = coat_nv;
  cover.coat_albedo = finish.coat * seen.dielectric;
  cover.sheen = finish.sheen * ((1.0f - cover.coat_albedo) / max(finish.sheen_albedo, 1.0f));
  cover.sheen_albedo = cover.sheen * finish.sheen_albedo;
  cover.under = 1.0f - cover.coat_albedo - Peak(cover.sheen_albedo);
  return cover;
}

// The next two include the cosine.
SHADING_FN float EvalCoat(Cover cover, Finish finish, vec3 v, vec3 l) {
  vec3 h = v + l;
  float length2 = max(dot(h, h), 1e-12f);
  float nl = Saturate(dot(finish.coat_normal, l));
  float alpha2 = Square(AlphaOf(finish.coat_roughness));
  return finish.coat * nl * GgxDistribution(alpha2, Square(dot(finish.coat_normal, h)) / length2) *
         SmithVisibility(alpha2, cover.coat_nv, nl) *
         mix(kDielectricF0, 1.0f, SchlickWeight(min(0.5f * sqrt(length2), 1.0f)));
}

// Estevez and Kulla's fibres (2017), with Ashikhmin and Premoze's visibility (2007).
SHADING_FN vec3 EvalSheen(Cover cover, Finish finish, vec3 n, vec3 v, vec3 l) {
  vec3 h = v + l;
  float sine2 = max(1.0f - Square(dot(n, h)) / max(dot(h, h), 1e-12f), 1e-9f);
  float nl = Saturate(dot(n, l));
  float fibres = (1.0f + finish.sheen_power) * pow(sine2, finish.sheen_power) / kPi;
  return cover.sheen * (fibres * nl / (4.0f * max(mix(dot(n, v), 1.0f, nl), 1e-4f)));
}

SHADING_END
