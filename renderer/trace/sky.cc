#include "renderer/trace/sky.h"

#include "renderer/core/parallel.h"
#include "renderer/scene/texels.h"
#include "renderer/trace/distribution.h"

namespace farlight::trace {
namespace {

constexpr int kWidestTable = 2048;
// Bounced rays find even light well enough, so this much of the mean is left to them
// (Karlik et al. 2019).
constexpr float kLeftToBounces = 1;

}  // namespace

SkyTable::SkyTable(const Texture& sky) {
  const uint32_t* texels = sky.texels.data();
  int level = 0;
  while (MipExtent(sky.size, level).width > kWidestTable)
    texels += MipExtent(sky.size, level++).area();
  size = MipExtent(sky.size, level);
  std::vector<float> luminance(size.area());
  std::vector<float> sines(size.height);
  double mean = 0;
  for (size_t y = 0, i = 0; y < sines.size(); ++y) {
    sines[y] = std::sin(kPi * (static_cast<float>(y) + 0.5f) / static_cast<float>(size.height));
    for (int x = 0; x < size.width; ++x, ++i) {
      luminance[i] = Luminance(ToVec3(Rgb9e5::Load(texels[i])));
      mean += luminance[i] * sines[y] * (kPi / 2) / static_cast<double>(size.area());
    }
  }
  rows.resize(size.height + 1);
  columns.resize(size.area() + size.height);
  std::vector<float> totals(size.height);
  ParallelFor(size.height, [&](size_t row) {
    // Bilinear reads spread each texel this far over its neighbours.
    constexpr std::array kSpread{0.125f, 0.75f, 0.125f};
    std::vector<float> weights(size.width, static_cast<float>(-kLeftToBounces * mean));
    for (int k = 0; k < 9; ++k) {
      const size_t y = std::clamp(static_cast<int>(row) + k / 3 - 1, 0, size.height - 1);
      for (int x = 0; x < size.width; ++x) {
        const int beside = x + k % 3 - 1;
        const int wrapped = beside < 0 ? size.width - 1 : beside == size.width ? 0 : beside;
        weights[x] += kSpread[k / 3] * kSpread[k % 3] * luminance[y * size.width + wrapped];
      }
    }
    for (float& weight : weights) weight = std::max(weight, 0.0f);
    totals[row] =
        static_cast<float>(Accumulate(weights, &columns[row * (size.width + 1)])) * sines[row];
  });
  Accumulate(totals, rows.data());
}

Sky::Sky(const std::optional<Environment>& environment) {
  if (!environment) return;
  color = ToVec3((environment->color * environment->intensity).eval());
  turn = vec2(std::cos(environment->rotation_rad), std::sin(environment->rotation_rad));
  shown = environment->skybox;
  map = environment->map;
  if (!map) return;
  color *= map->sky_scale;
  const auto& made = map->sampling.Get<SkyTable>(*map->sky);
  if (made.rows.back() > 0) table = &made;
}

}  // namespace farlight::trace
