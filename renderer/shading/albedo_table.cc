#include "renderer/shading/albedo_table.h"

#include <cmath>

namespace farlight::shading {
namespace {

constexpr int kSamples = 256;
constexpr int kGridSteps = 50;

// Samples the normals that are visible from v as a spherical cap (Dupuy and Benyoub 2023), on a
// golden-angle spiral. Each sample's weight is then G2 / G1.
vec2 Integrate(float alpha, float nv, const std::vector<vec2>& spiral) {
  const float alpha2 = alpha * alpha;
  const vec3 v(std::sqrt(1 - nv * nv), 0, nv);
  const vec3 stretched = normalize(vec3(alpha * v.x, 0, v.z));
  const float masking = 2 * nv / (nv + std::sqrt(mix(alpha2, 1.0f, nv * nv)));
  vec2 sum(0);
  for (int i = 0; i < kSamples; ++i) {
    const float z = mix(1.0f, -stretched.z, (static_cast<float>(i) + 0.5f) / kSamples);
    const vec3 cap = vec3(spiral[i] * std::sqrt(1 - z * z), z) + stretched;
    const vec3 h = normalize(vec3(alpha * cap.x, alpha * cap.y, cap.z));
    const float vh = dot(v, h);
    const float nl = 2 * vh * h.z - nv;
    if (nl <= 0) continue;
    const float weight = 4 * nv * nl * SmithVisibility(alpha2, nv, nl) / masking / kSamples;
    sum += weight * vec2(1, mix(kDielectricF0, 1.0f, SchlickWeight(vh)));
  }
  return min(sum, 1.0f);
}

// Of the mirror and the non-metal, on a grid of kGridSteps + 1 points each way.
std::vector<vec2> IntegrateGrid() {
  std::vector<vec2> spiral(kSamples);
  for (int i = 0; i < kSamples; ++i) {
    const float angle = kPi * (3 - std::sqrt(5.0f)) * static_cast<float>(i);
    spiral[i] = {std::cos(angle), std::sin(angle)};
  }
  std::vector<vec2> grid;
  for (int y = 0; y <= kGridSteps; ++y) {
    for (int x = 0; x <= kGridSteps; ++x) {
      const vec2 at = vec2(x, y) / static_cast<float>(kGridSteps);
      grid.push_back(Integrate(AlphaOf(at.y), max(at.x, 1e-3f), spiral));
    }
  }
  return grid;
}

vec2 Interpolate(const std::vector<vec2>& grid, vec2 at) {
  const glm::ivec2 cell = min(glm::ivec2(at * static_cast<float>(kGridSteps)), kGridSteps - 1);
  const vec2 share = at * static_cast<float>(kGridSteps) - vec2(cell);
  const vec2* top = &grid[cell.y * (kGridSteps + 1) + cell.x];
  const vec2* bottom = top + kGridSteps + 1;
  return mix(mix(top[0], top[1], share.x), mix(bottom[0], bottom[1], share.x), share.y);
}

}  // namespace

std::vector<LobeAlbedo> TabulateAlbedo() {
  const std::vector<vec2> grid = IntegrateGrid();
  std::vector<LobeAlbedo> table;
  std::vector<vec2> row(kAlbedoTableWidth);
  for (int y = 0; y < kAlbedoTableHeight; ++y) {
    vec2 mean(0);
    for (int x = 0; x < kAlbedoTableWidth; ++x) {
      const vec2 at = vec2(x, y) / kAlbedoTableSteps;
      row[x] = Interpolate(grid, at);
      const float trapezoid = x == kAlbedoTableWidth - 1 ? 0.5f : 1.0f;
      mean += row[x] * (2 * at.x * trapezoid / kAlbedoTableSteps.x);
    }
    for (const vec2& entry : row) table.push_back({entry.x, entry.y, mean.x, mean.y});
  }
  return table;
}

}  // namespace farlight::shading
