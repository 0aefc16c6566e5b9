#pragma once

#include <array>

namespace farlight::trace {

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
