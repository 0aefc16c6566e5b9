#pragma once

#include <array>
#include <optional>

#include "renderer/trace/vectors.h"

namespace farlight::trace {

/// Of unpolarised light that meets a smooth face at this cosine. `eta` is the index of refraction
/// beyond the face, over that before it.
inline float FresnelReflectance(float cosine, float eta) {
  const float beyond2 = 1 - (1 - cosine * cosine) / (eta * eta);
  if (beyond2 <= 0) return 1;
  const float beyond = std::sqrt(beyond2);
  return (Square((cosine - eta * beyond) / (cosine + eta * beyond)) +
          Square((eta * cosine - beyond) / (eta * cosine + beyond))) / 2;
}

/// The same for both faces of a thin sheet, with all the bounces between them.
inline float SheetReflectance(float cosine, float ior) {
  const float face = FresnelReflectance(cosine, ior);
  return 2 * face / (1 + face);
}

/// Untinted glass, in a frame whose z is the normal on the viewer's side: GGX reflection and
/// refraction (Walter et al. 2007), or a thin sheet that lets light through unbent. Values count
/// power, so they lack radiance's 1 / eta^2.
class Glass {
 public:
  struct Value {
    float value = 0;  ///< The BSDF times the cosine.
    float density = 0;
  };

  Glass(vec3 v, float roughness, float eta, bool thin);

  /// Whether light passes in one direction only, which Evaluate then leaves out.
  bool smooth() const { return smooth_; }

  Value Evaluate(vec3 l) const;

  /// `choice` picks between reflecting and passing. Nothing if the facet sends it the wrong way.
  std::optional<vec3> Sample(vec2 u, float choice) const;

 private:
  float Reflectance(float cosine) const {
    return thin_ ? SheetReflectance(cosine, eta_) : FresnelReflectance(cosine, eta_);
  }

  vec3 v_;
  float alpha_;
  float eta_;
  bool thin_;
  bool smooth_;
};

/// The share of light that rough glass of one index keeps after one facet. Dividing by it puts back
/// what further facets would scatter (Turquin 2019).
class GlassAlbedo {
 public:
  explicit GlassAlbedo(float ior);

  enum Face { kEntering, kLeaving, kSheet, kFaces };
  float At(Face face, float cosine, float roughness) const;

 private:
  static constexpr int kSteps = 24;
  std::array<std::array<std::array<float, kSteps + 1>, kSteps + 1>, kFaces> table_{};
};

}  // namespace farlight::trace
