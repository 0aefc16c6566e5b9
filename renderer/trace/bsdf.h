#pragma once

#include <optional>

#include "renderer/shading/albedo_table.h"
#include "renderer/trace/glass.h"

namespace farlight::trace {

/// The part of a material that is glass.
struct GlassPart {
  float share = 0;
  float ior = 1.5f;
  GlassAlbedo::Face face = GlassAlbedo::kSheet;
  const GlassAlbedo* albedo = nullptr;  ///< Null will do if it is smooth.
};

/// How a surface scatters light toward one viewer: the raster engine's BRDF, mixed with glass.
/// Directions are unit vectors that point away from the surface.
class Bsdf {
 public:
  struct Value {
    vec3 value{};  ///< The BSDF times the cosine.
    float density = 0;
  };

  struct Choice {
    vec3 direction{};
    vec3 weight{};      ///< Value over density. Zero if the path ends.
    float density = 0;  ///< 0 for the one direction that passes smooth glass.
    bool wide = false;  ///< From a diffuse lobe.
  };

  /// @pre `v` is on the side that `normal` points to.
  Bsdf(const shading::SurfaceMaterial& material, const GlassPart& glass, vec3 normal, vec3 v);

  bool transmits() const { return glass_.has_value(); }
  bool mirror_smooth() const { return alpha_ <= shading::kMinAlpha; }
  /// What the diffuse lobes reflect of even light, and what all lobes do.
  vec3 wide_albedo() const { return (brdf_.multiple + brdf_.diffuse) * (1 - glass_share_); }
  vec3 albedo() const { return wide_albedo() + brdf_.single * (1 - glass_share_) + glass_share_; }

  Value Evaluate(vec3 l) const;
  /// Only the diffuse lobes' value.
  vec3 EvaluateWide(vec3 l) const;
  Choice Sample(vec3 u) const;

 private:
  const shading::LobeAlbedo& AlbedoAt(float cosine) const {
    return albedos_[static_cast<int>(cosine * shading::kAlbedoTableSteps.x + 0.5f)];
  }

  Basis basis_;
  vec3 v_;
  float alpha_;
  const shading::LobeAlbedo* albedos_;  // The table's row for this roughness.
  shading::Brdf brdf_{};
  float glossy_chance_ = 0;   // Within the part that is not glass.
  float glossy_density_ = 0;  // Times GGX's D.
  float glass_share_;
  std::optional<Glass> glass_;
  float glass_gain_ = 1;
  vec3 tint_{};  // Of what passes.
};

}  // namespace farlight::trace
