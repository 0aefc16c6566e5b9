#include "renderer/trace/glass.h"

#include "renderer/core/parallel.h"
#include "renderer/trace/warps.h"

namespace farlight::trace {

Glass::Glass(vec3 v, float roughness, float eta, bool thin)
    : v_(v),
      alpha_(shading::AlphaOf(roughness)),
      eta_(eta),
      thin_(thin),
      // With equal indices no facet bends the light.
      smooth_(alpha_ <= shading::kMinAlpha || (!thin && std::abs(eta - 1) < 1e-3f)) {}

Glass::Value Glass::Evaluate(vec3 l) const {
  const bool passes = l.z < 0;
  if (passes && smooth_) return {};
  const bool bends = passes && !thin_;
  const float nl = std::abs(l.z);
  const vec3 sum = bends ? v_ + eta_ * l : v_ + vec3(l.x, l.y, nl);
  const float length2 = dot(sum, sum);
  const vec3 h = sum * std::copysign(1 / std::sqrt(length2), sum.z);
  const float vh = std::min(dot(v_, h), 1.0f);
  if (!(vh > 0) || (bends && dot(l, h) >= 0)) return {};

  const float alpha2 = alpha_ * alpha_;
  const float reflected = Reflectance(vh);
  float facets = shading::GgxDistribution(alpha2, h.z * h.z);
  // A refracted ray spreads less than a reflected one, by this much.
  if (bends) facets *= -4 * vh * dot(l, h) * eta_ * eta_ / length2;
  const float share = passes ? 1 - reflected : reflected;
  return {share * facets * shading::SmithVisibility(alpha2, v_.z, nl) * nl,
          (smooth_ ? Reflectance(v_.z) : share) * facets * MaskingOver4Nv(alpha2, v_.z)};
}

std::optional<vec3> Glass::Sample(vec2 u, float choice) const {
  const vec3 facet = VisibleNormal(u, v_, alpha_);
  const vec3 h = smooth_ ? vec3(0, 0, 1) : facet;
  const bool passes = choice >= Reflectance(std::min(dot(v_, h), 1.0f));
  if (passes && !thin_) {
    const vec3 l = refract(-v_, h, 1 / eta_);
    return l.z < 0 ? std::optional(l) : std::nullopt;
  }
  const vec3 l = reflect(-v_, passes ? h : facet);
  return l.z > 0 ? std::optional(vec3(l.x, l.y, passes ? -l.z : l.z)) : std::nullopt;
}

GlassAlbedo::GlassAlbedo(float ior) {
  constexpr int kSamples = 610;  // With the number before it, 377, a Fibonacci lattice.
  ParallelFor(size_t{kFaces} * (kSteps + 1), [&](size_t row) {
    const size_t face = row % kFaces;
    const size_t rough = row / kFaces;
    const float roughness = static_cast<float>(rough) / kSteps;
    for (int step = 0; step <= kSteps; ++step) {
      const float cosine = std::max(static_cast<float>(step) / kSteps, 0.01f);
      const Glass glass({SafeRoot(1 - cosine * cosine), 0, cosine}, roughness,
                        face == kLeaving ? 1 / ior : ior, face == kSheet);
      float sum = 0;
      for (int i = 0; i < kSamples && !glass.smooth(); ++i) {
        const vec3 u = (vec3(i, i * 377 % kSamples, i * 143 % kSamples) + 0.5f) / float{kSamples};
        const auto l = glass.Sample(u, u.z);
        const Glass::Value at = l ? glass.Evaluate(*l) : Glass::Value();
        if (at.density > 0) sum += at.value / at.density;
      }
      table_[face][rough][step] = glass.smooth() ? 1 : std::max(sum / kSamples, 0.1f);
    }
  });
}

float GlassAlbedo::At(Face face, float cosine, float roughness) const {
  const vec2 at = vec2(cosine, roughness) * float{kSteps};
  const glm::ivec2 cell = min(glm::ivec2(at), kSteps - 1);
  const vec2 share = at - vec2(cell);
  const auto along = [&](int row) {
    return glm::mix(table_[face][row][cell.x], table_[face][row][cell.x + 1], share.x);
  };
  return glm::mix(along(cell.y), along(cell.y + 1), share.y);
}

}  // namespace farlight::trace
