#pragma once

#include "renderer/trace/wide/bsdf.h"

namespace FARLIGHT_WIDE {

/// A Bsdf under a cover of sheen and clear coat. It has the same methods.
class LayeredBsdf {
 public:
  using Value = Bsdf::Value;
  using Choice = Bsdf::Choice;

  /// `finish` must outlive it. `material` has its roughness and specular.
  LayeredBsdf(const float* albedos, const SurfaceMaterial& material, const Finish& finish,
              const GlassPart& glass, const vec3& normal, const vec3& v)
      : base_(albedos, material, glass, normal, v, &finish),
        finish_(finish),
        normal_(normal),
        v_(v),
        coat_(finish.coat_normal) {
    const Float nv = min(max(dot(coat_.z, v), 1e-3f), 1);
    cover_ = MakeCover(finish, nv, LookUpAlbedo(albedos, AlbedoRow(finish.coat_roughness), nv));
    const Float sheen = Luminance(cover_.sheen_albedo);
    const Float total = 2 * cover_.coat_albedo + sheen + cover_.under * Luminance(base_.albedo());
    coat_chance_ = 2 * cover_.coat_albedo / max(total, 1e-9f);
    sheen_chance_ = sheen / max(total, 1e-9f);
  }

  Mask mirror_smooth() const {
    return base_.mirror_smooth() |
           ((finish_.coat > 0) & (AlphaOf(finish_.coat_roughness) <= kMinAlpha));
  }
  vec3 wide_albedo() const { return base_.wide_albedo() * cover_.under + cover_.sheen_albedo; }
  vec3 albedo() const {
    return base_.albedo() * cover_.under + cover_.sheen_albedo + vec3(cover_.coat_albedo);
  }

  [[gnu::noinline]] Value Evaluate(const vec3& l) const {
    const Value base = base_.Evaluate(l);
    const Float nl = dot(normal_, l);
    const vec3 h = v_ + l;
    const Float alpha2 = Square(AlphaOf(finish_.coat_roughness));
    const Float coat = GgxDistribution(alpha2, Square(dot(coat_.z, h)) / max(dot(h, h), 1e-12f)) *
                       MaskingOver4Nv(alpha2, cover_.coat_nv);
    return {base.value * cover_.under + Sheen(l) +
                vec3(Select(nl > 0, EvalCoat(cover_, finish_, v_, l), 0)),
            base.density * base_chance() +
                Select(nl > 0, coat * coat_chance_ + nl * (1 / kPi) * sheen_chance_, 0)};
  }

  vec3 EvaluateWide(const vec3& l) const { return base_.EvaluateWide(l) * cover_.under + Sheen(l); }

  Choice Sample(Draws u) const {
    const Mask coated = u.third < coat_chance_;
    const Mask covered = u.third < coat_chance_ + sheen_chance_;
    u.third = Saturate((u.third - coat_chance_ - sheen_chance_) / base_chance());
    const Choice base = base_.Sample(u);
    const vec3 seen(dot(coat_.x, v_), dot(coat_.y, v_), cover_.coat_nv);
    const Float alpha = AlphaOf(finish_.coat_roughness);
    const vec3 cover =
        Select(coated, coat_.Out(Mirrored(seen, VisibleNormal(u.pair, seen, {alpha, alpha}))),
               Basis(normal_).Out(ByCosine(u.pair)));
    const vec3 l = Select(covered, cover, base.direction);
    const Mask exact = ~covered & base.exact;
    const Mask valid = (covered & (dot(l, normal_) > 0)) | (~covered & base.valid);
    const Value at = Evaluate(l);
    return {l,
            Select(exact, base.weight * (cover_.under / base_chance()),
                   Only(valid & (at.density > 0), at.value / at.density)),
            Select(exact, 0, at.density),
            ~coated & (covered | base.wide),
            valid,
            exact};
  }

 private:
  Float base_chance() const { return max(1 - coat_chance_ - sheen_chance_, 1e-9f); }

  vec3 Sheen(const vec3& l) const {
    return Any(sheen_chance_ > 0) ? EvalSheen(cover_, finish_, normal_, v_, l) : vec3(0);
  }

  Bsdf base_;
  const Finish& finish_;
  vec3 normal_;
  vec3 v_;
  Basis coat_;
  Cover cover_;
  Float coat_chance_;
  Float sheen_chance_;
};

}  // namespace FARLIGHT_WIDE
