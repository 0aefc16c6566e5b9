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

inline Int AlbedoRow(Float roughness) {
  return ToIndex(roughness * kAlbedoTableSteps.y + 0.5f, kAlbedoLastRow) * (kAlbedoLastColumn + 1);
}

/// In TabulateAlbedo's table, without the means.
inline LobeAlbedo LookUpAlbedo(const float* albedos, Int row, Float cosine) {
  const Int entry = 4 * (row + ToIndex(cosine * kAlbedoTableSteps.x + 0.5f, kAlbedoLastColumn));
  const auto [mirror, dielectric] = GatherPairs(albedos, entry);
  return {mirror, dielectric, 0, 0};
}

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
    Mask valid;
    Mask exact;  ///< Through smooth glass.
  };

  /// `albedos` is TabulateAlbedo's table. @pre `v` is on the side that `normal` points to.
  Bsdf(const float* albedos, const SurfaceMaterial& material, const GlassPart& glass,
       const vec3& normal, const vec3& v, const Finish* finish = nullptr)
      : finish_(finish),
        basis_(normal),
        v_(v),
        alpha_(AlphaOf(material.roughness), AlphaOf(material.roughness)),
        albedos_(albedos),
        row_(AlbedoRow(material.roughness)),
        part_(glass) {
    if (finish != nullptr) {
      basis_.x = finish->grain;
      basis_.y = cross(normal, basis_.x);
      alpha_ = {finish->alpha_along, finish->alpha_across};
    }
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
    brdf_ =
        finish != nullptr ? MakeFinishedBrdf(rest, *finish, nv, seen) : MakeBrdf(rest, nv, seen);
    if (finish != nullptr && glass_) Tint(*finish, nv);
    // A faint reflection still shows, so it gets more than its share of the samples.
    const Float glossy = 2 * Luminance(brdf_.single);
    glossy_chance_ =
        Select(glossy > 0, glossy / (glossy + Luminance(brdf_.multiple + brdf_.diffuse)), 0);
    glossy_density_ =
        glossy_chance_ * (finish != nullptr ? 0.5f / (nv + BrushedSpread(*finish, local_v_))
                                            : MaskingOver4Nv(brdf_.alpha2, nv));
  }

  Mask mirror_smooth() const { return alpha_.x <= kMinAlpha; }
  /// What the diffuse lobes reflect of even light, and what all lobes do.
  vec3 wide_albedo() const { return (brdf_.multiple + brdf_.diffuse) * (1 - part_.share); }
  vec3 albedo() const { return wide_albedo() + mix(brdf_.single, vec3(1), part_.share); }

  [[gnu::noinline]] Value Evaluate(const vec3& l) const {
    const Float nl = Saturate(dot(basis_.z, l));
    Value result{brdf_.diffuse * (brdf_.diffuse_norm * nl), nl * (1 / kPi)};
    const auto with_facets = [&](const vec3& brdf, Float facets) -> Value {
      return {brdf * nl,
              Select(nl > 0, glossy_density_ * facets + (1 - glossy_chance_) * result.density, 0)};
    };
    if (finish_ != nullptr) {
      const vec3 local = basis_.In(l);
      result = with_facets(EvalFinishedBrdf(brdf_, *finish_, local_v_, local, AlbedoAt(nl)),
                           BrushedDistribution(*finish_, local_v_ + local));
    } else if (!matte_) {
      const vec3 h = v_ + l;
      const Float nh2 = Square(dot(basis_.z, h)) / max(dot(h, h), 1e-12f);
      result = with_facets(EvalBrdf(brdf_, basis_.z, v_, l, nl, AlbedoAt(nl)),
                           GgxDistribution(brdf_.alpha2, nh2));
    }
    if (!glass_) return result;
    const Glass::Value glass = glass_->Evaluate(basis_.In(l));
    return {result.value * (1 - part_.share) +
                Select(nl > 0, shine_, tint_) * (glass.value * part_.gain * part_.share),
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
    return {direction,
            Select(exact, tint_, Only(valid & (at.density > 0), at.value / at.density)),
            Select(exact, 0, at.density),
            wide,
            valid,
            exact};
  }

 private:
  LobeAlbedo AlbedoAt(Float cosine) const {
    return matte_ ? LobeAlbedo{1, 0, 1, 0} : LookUpAlbedo(albedos_, row_, cosine);
  }

  // A film or a specular colour changes what the outside of glass reflects, and so what passes.
  void Tint(const Finish& finish, Float nv) {
    const Float weight = SchlickWeight(nv);
    const Float plain = mix(Square((part_.eta - 1) / (part_.eta + 1)), 1, weight);
    const vec3 own = mix(finish.dielectric_f0, vec3(1), weight) * finish.specular;
    const Mask outside = part_.eta > 1;
    shine_ = Select(outside, own / max(plain, 1e-6f), shine_);
    tint_ = Select(outside, tint_ * (1 - own) / max(1 - plain, 1e-6f), tint_);
  }

  const Finish* finish_;
  Basis basis_;
  vec3 v_;
  vec3 local_v_{};
  vec2 alpha_;
  const float* albedos_;
  Int row_;
  GlassPart part_;
  bool matte_ = false;
  Brdf brdf_;
  Float glossy_chance_;   // Within the part that is not glass.
  Float glossy_density_;  // Times GGX's D.
  std::optional<Glass> glass_{std::nullopt};
  vec3 tint_{};          // Of what passes.
  vec3 shine_{1, 1, 1};  // Of what it reflects.
};

}  // namespace FARLIGHT_WIDE
