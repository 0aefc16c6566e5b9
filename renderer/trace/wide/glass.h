#pragma once

#include "renderer/trace/wide/warps.h"

namespace FARLIGHT_WIDE {

/// Untinted glass, in a frame whose z is the normal on the viewer's side: GGX reflection and
/// refraction (Walter et al. 2007), or a thin sheet that lets light through unbent. Values count
/// power, so they lack radiance's 1 / eta^2.
class Glass {
 public:
  struct Value {
    Float value;  ///< The BSDF times the cosine.
    Float density;
  };

  /// `eta` is the index of refraction beyond the face, over that before it.
  Glass(const vec3& v, Float roughness, Float eta, Mask thin)
      : v_(v),
        alpha_(AlphaOf(roughness)),
        eta_(eta),
        thin_(thin),
        // With equal indices no facet bends the light.
        smooth_((alpha_ <= kMinAlpha) | (~thin & (abs(eta - 1) < 1e-3f))) {}

  /// Where light passes in one direction only, which Evaluate leaves out.
  Mask smooth() const { return smooth_; }

  Value Evaluate(const vec3& l) const {
    const Mask passes = l.z < 0;
    const Mask bends = passes & ~thin_;
    const Float nl = abs(l.z);
    const vec3 sum = v_ + Select(bends, l * eta_, vec3(l.x, l.y, nl));
    const Float length2 = dot(sum, sum);
    const vec3 h = sum * (Select(sum.z < 0, -1, 1) / sqrt(length2));
    const Float vh = min(dot(v_, h), 1);
    const Mask valid = (dot(v_, h) > 0) & ~(passes & smooth_) & ~(bends & (dot(l, h) >= 0));

    const Float alpha2 = alpha_ * alpha_;
    const Float reflected = Reflected(vh);
    // A refracted ray spreads less than a reflected one.
    const Float facets = GgxDistribution(alpha2, h.z * h.z) *
                         Select(bends, -4 * vh * dot(l, h) * eta_ * eta_ / length2, 1);
    const Float share = Select(passes, 1 - reflected, reflected);
    return {
        Select(valid, share * facets * SmithVisibility(alpha2, v_.z, nl) * nl, 0),
        Select(valid,
               Select(smooth_, Reflected(v_.z), share) * facets * MaskingOver4Nv(alpha2, v_.z), 0)};
  }

  /// `choice` picks between reflecting and passing. Zero if the facet sends it the wrong way.
  vec3 Sample(vec2 u, Float choice) const {
    const vec3 facet = VisibleNormal(u, v_, {alpha_, alpha_});
    const vec3 h = Select(smooth_, vec3(0, 0, 1), facet);
    const Float vh = min(dot(v_, h), 1);
    const Mask passes = choice >= Reflected(vh);
    const vec3 bent = h * (vh / eta_ - SafeRoot(1 - (1 - vh * vh) / (eta_ * eta_))) - v_ / eta_;
    const vec3 l = Mirrored(v_, Select(passes, h, facet));
    return Select(passes & ~thin_, Only(bent.z < 0, bent),
                  Only(l.z > 0, {l.x, l.y, Select(passes, -l.z, l.z)}));
  }

 private:
  Float Reflected(Float cosine) const {
    const Float face = FresnelReflectance(cosine, eta_);
    return Select(thin_, SheetReflectance(face), face);
  }

  vec3 v_;
  Float alpha_;
  Float eta_;
  Mask thin_;
  Mask smooth_;
};

}  // namespace FARLIGHT_WIDE
