#pragma once

#include <optional>

#include "renderer/trace/wide/glass.h"
#include "renderer/trace/wide/sampler.h"

namespace FARLIGHT_WIDE {

/// The part of a material that is glass.
struct GlassPart {
  Float share = 0;
  Float eta = 1;
  Mask thin{};
  Float gain = 1;  ///< 1 / its GlassAlbedo.
};

/// How surfaces scatter light toward their viewers: the raster engine's BRDF, mixed with glass.
/// Directions are unit vectors that point away from the surface.
class Bsdf {
 public:
  struct Value {
    vec3 value;  ///< The BSDF times the cosine.
    Float density;
  };

  struct Choice {
    vec3 direction;
    vec3 weight;    ///< Value over density. Zero if the path ends.
    Float density;  ///< 0 for the one direction that passes smooth glass.
    Mask wide;      ///< From a diffuse lobe.
  };

  /// `albedos` is TabulateAlbedo's table. @pre `v` is on the side that `normal` points to.
  Bsdf(const float* albedos, const SurfaceMaterial& material, const GlassPart& glass,
       const vec3& normal, const vec3& v)
      : basis_(normal),
        v_(v),
        alpha_(AlphaOf(material.roughness)),
        albedos_(albedos),
        row_(ToIndex(material.roughness * kAlbedoTableSteps.y + 0.5f, kAlbedoLastRow) *
             (kAlbedoLastColumn + 1)),
        part_(glass) {
    const Float nv = min(max(dot(normal, v), 1e-4f), 1);
    local_v_ = {dot(basis_.x, v), dot(basis_.y, v), nv};
    SurfaceMaterial rest = material;
    if (Any(glass.share > 0)) {
      rest.metallic = min(material.metallic / max(1 - glass.share, 1e-6f), 1);
      glass_.emplace(local_v_, material.roughness, glass.eta, glass.thin);
      // A solid has two faces, and its colour is that of both together.
      tint_ =
          Select(glass.thin, material.base_color, sqrt(material.base_color) / Square(glass.eta));
    }
    // Plain matte surfaces need no table.
    matte_ = !Any((rest.specular > 0) | (rest.metallic > 0));
    LobeAlbedo seen = AlbedoAt(nv);
    if (!matte_) {
      const auto [mirror, dielectric] = GatherPairs(albedos_ + 2, 4 * row_);
      seen.mean_mirror = mirror;
      seen.mean_dielectric = dielectric;
    }
    brdf_ = MakeBrdf(rest, nv, seen);
    // A faint reflection still shows, so it gets more than its share of the samples.
    const Float glossy = 2 * Luminance(brdf_.single);
    glossy_chance_ =
        Select(glossy > 0, glossy / (glossy + Luminance(brdf_.multiple + brdf_.diffuse)), 0);
    glossy_density_ = glossy_chance_ * MaskingOver4Nv(brdf_.alpha2, nv);
  }

  Mask mirror_smooth() const { return alpha_ <= kMinAlpha; }
  /// What the diffuse lobes reflect of even light, and what all lobes do.
  vec3 wide_albedo() const { return (brdf_.multiple + brdf_.diffuse) * (1 - part_.share); }
  vec3 albedo() const { return wide_albedo() + mix(brdf_.single, vec3(1), part_.share); }

  [[gnu::noinline]] Value Evaluate(const vec3& l) const {
    const Float nl = Saturate(dot(basis_.z, l));
    Value result{brdf_.diffuse * (brdf_.diffuse_norm * nl), nl * (1 / kPi)};
    if (!matte_) {
      const vec3 h = v_ + l;
      const Float nh2 = Square(dot(basis_.z, h)) / max(dot(h, h), 1e-12f);
      result = {EvalBrdf(brdf_, basis_.z, v_, l, nl, AlbedoAt(nl)) * nl,
                Select(nl > 0,
                       glossy_density_ * GgxDistribution(brdf_.alpha2, nh2) +
                           (1 - glossy_chance_) * result.density,
                       0)};
    }
    if (!glass_) return result;
    const Glass::Value glass = glass_->Evaluate(basis_.In(l));
    return {result.value * (1 - part_.share) +
                Select(nl > 0, vec3(1), tint_) * (glass.value * part_.gain * part_.share),
            result.density * (1 - part_.share) + glass.density * part_.share};
  }

  /// Only the diffuse lobes' value.
  vec3 EvaluateWide(const vec3& l) const {
    const Float nl = Saturate(dot(basis_.z, l));
    return EvalWideLobes(brdf_, AlbedoAt(nl)) * (nl * (1 - part_.share));
  }

  /// It leaves the fourth number unused.
  Choice Sample(const Draws& u) const {
    const Mask glassy = u.third < part_.share;
    const Mask wide = ~glassy & (u.third - part_.share >= glossy_chance_ * (1 - part_.share));
    vec3 l = ByCosine(u.pair);
    if (!matte_) l = Select(wide, l, Mirrored(local_v_, VisibleNormal(u.pair, local_v_, alpha_)));
    Mask valid = l.z > 0;
    Mask exact{};
    if (glass_) {
      l = Select(glassy, glass_->Sample(u.pair, u.third / part_.share), l);
      valid = (l.z > 0) | (glassy & (l.z < 0));
      exact = glassy & (l.z < 0) & glass_->smooth();
    }
    const vec3 direction = basis_.Out(l);
    const Value at = Evaluate(direction);
    return {direction, Select(exact, tint_, Only(valid & (at.density > 0), at.value / at.density)),
            Select(exact, 0, at.density), wide};
  }

 private:
  // Without the means.
  LobeAlbedo AlbedoAt(Float cosine) const {
    if (matte_) return {1, 0, 1, 0};
    const Int entry = 4 * (row_ + ToIndex(cosine * kAlbedoTableSteps.x + 0.5f, kAlbedoLastColumn));
    const auto [mirror, dielectric] = GatherPairs(albedos_, entry);
    return {mirror, dielectric, 0, 0};
  }

  Basis basis_;
  vec3 v_;
  vec3 local_v_{};
  Float alpha_;
  const float* albedos_;
  Int row_;
  GlassPart part_;
  bool matte_ = false;
  Brdf brdf_;
  Float glossy_chance_;   // Within the part that is not glass.
  Float glossy_density_;  // Times GGX's D.
  std::optional<Glass> glass_{std::nullopt};
  vec3 tint_{};  // Of what passes.
};

}  // namespace FARLIGHT_WIDE
