#include "renderer/trace/glass_albedo.h"

#include "renderer/core/parallel.h"
#include "renderer/trace/wide/glass.h"
#include "renderer/trace/wide/sampler.h"

namespace farlight::trace {
namespace {

float Integrate(const wide::Glass& glass) {
  constexpr int kBits = 9;
  if (wide::Any(glass.smooth())) return 1;
  float sum = 0;
  for (int first = 0; first < 1 << kBits; first += wide::kLanes) {
    const wide::Draws u =
        wide::Sampler::For(0, wide::Words{}, std::bit_cast<wide::Words>(wide::kLaneNumbers + first))
            .Draw(0, kBits);
    const wide::vec3 l = glass.Sample(u.pair, u.third);
    const auto at = glass.Evaluate(l);
    wide::ForEach((at.density > 0) & (dot(l, l) > 0),
                  [&](int lane) { sum += at.value[lane] / at.density[lane]; });
  }
  return std::max(sum / (1 << kBits), 0.1f);
}

}  // namespace

GlassAlbedo::GlassAlbedo(float ior) {
  ParallelFor(size_t{kFaces} * (kSteps + 1), [&](size_t row) {
    const size_t face = row % kFaces;
    const size_t rough = row / kFaces;
    for (int step = 0; step <= kSteps; ++step) {
      const float cosine = std::max(static_cast<float>(step) / kSteps, 0.01f);
      table_[face][rough][step] = Integrate({{std::sqrt(1 - cosine * cosine), 0, cosine},
                                             static_cast<float>(rough) / kSteps,
                                             face == kLeaving ? 1 / ior : ior,
                                             wide::Mask{} - (face == kSheet ? 1 : 0)});
    }
  });
}

float GlassAlbedo::At(Face face, float cosine, float roughness) const {
  const vec2 at = vec2(cosine, roughness) * float{kSteps};
  const glm::ivec2 cell = clamp(glm::ivec2(at), 0, kSteps - 1);
  const vec2 share = at - vec2(cell);
  const auto along = [&](int row) {
    return glm::mix(table_[face][row][cell.x], table_[face][row][cell.x + 1], share.x);
  };
  return glm::mix(along(cell.y), along(cell.y + 1), share.y);
}

}  // namespace farlight::trace
