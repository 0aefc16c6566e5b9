#include "renderer/shading/albedo_table.h"

#include <cmath>

namespace farlight::shading {
namespace {

constexpr int kSamples = 256;

// Samples the normals that are visible from v as a spherical cap (Dupuy and Benyoub 2023), on a
// golden-angle spiral. Each sample's weight is then G2 / G1.
LobeAlbedo Integrate(float alpha, float nv, const std::vector<vec2>& spiral) {
  const float alpha2 = alpha * alpha;
  const vec3 v(std::sqrt(1 - nv * nv), 0, nv);
  const vec3 stretched = normalize(vec3(alpha * v.x, 0, v.z));
  const float masking = 2 * nv / (nv + std::sqrt(mix(alpha2, 1.0f, nv * nv)));
  LobeAlbedo sum{};
  for (int i = 0; i < kSamples; ++i) {
    const float z = mix(1.0f, -stretched.z, (static_cast<float>(i) + 0.5f) / kSamples);
    const vec3 cap = vec3(spiral[i] * std::sqrt(1 - z * z), z) + stretched;
    const vec3 h = normalize(vec3(alpha * cap.x, alpha * cap.y, cap.z));
    const float vh = dot(v, h);
    const float nl = 2 * vh * h.z - nv;
    if (nl <= 0) continue;
    const float weight = 4 * nv * nl * SmithVisibility(alpha2, nv, nl) / masking / kSamples;
    sum.mirror += weight;
    sum.dielectric += weight * mix(kDielectricF0, 1.0f, SchlickWeight(vh));
  }
  sum.mirror = min(sum.mirror, 1.0f);
  return sum;
}

}  // namespace

std::vector<LobeAlbedo> TabulateAlbedo() {
  constexpr float kLast = kAlbedoTableSize - 1;
  std::vector<vec2> spiral(kSamples);
  for (int i = 0; i < kSamples; ++i) {
    const float angle = kPi * (3 - std::sqrt(5.0f)) * static_cast<float>(i);
    spiral[i] = {std::cos(angle), std::sin(angle)};
  }
  std::vector<LobeAlbedo> table;
  for (int y = 0; y < kAlbedoTableSize; ++y) {
    std::vector<LobeAlbedo> row;
    vec2 mean(0);
    for (int x = 0; x < kAlbedoTableSize; ++x) {
      const float cosine = static_cast<float>(x) / kLast;
      row.push_back(Integrate(AlphaOf(static_cast<float>(y) / kLast), max(cosine, 1e-3f), spiral));
      const float trapezoid = x == kAlbedoTableSize - 1 ? 0.5f : 1.0f;
      mean += vec2(row[x].mirror, row[x].dielectric) * (2 * cosine * trapezoid / kLast);
    }
    for (const LobeAlbedo& entry : row) {
      table.push_back({entry.mirror, entry.dielectric, mean.x, mean.y});
    }
  }
  return table;
}

}  // namespace farlight::shading
