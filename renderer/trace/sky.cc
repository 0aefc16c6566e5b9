#include "renderer/trace/sky.h"

#include "renderer/core/parallel.h"
#include "renderer/rays/texture_reader.h"
#include "renderer/scene/texels.h"
#include "renderer/shading/directions.h"
#include "renderer/trace/warps.h"

namespace farlight::trace {
namespace {

constexpr int kWidestTable = 2048;
// Bounced rays find even light well enough, so this much of the mean is left to them
// (Karlik et al. 2019).
constexpr float kLeftToBounces = 0.75f;

}  // namespace

// The chance of each texel of one mip level.
struct Sky::Table {
  explicit Table(const Texture& sky) {
    const uint32_t* texels = sky.texels.data();
    int level = 0;
    while (MipExtent(sky.size, level).width > kWidestTable) texels += MipExtent(sky.size, level++).area();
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
    columns.resize(size.height);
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
      columns[row] = Distribution(weights);
      totals[row] = static_cast<float>(columns[row].total()) * sines[row];
    });
    rows = Distribution(totals);
  }

  Extent size;
  Distribution rows;
  std::vector<Distribution> columns;
};

Sky::Sky(const std::optional<Environment>& environment) {
  if (!environment) return;
  color_ = ToVec3((environment->color * environment->intensity).eval());
  turn_ = vec2(std::cos(environment->rotation_rad), std::sin(environment->rotation_rad));
  shown_ = environment->skybox;
  map_ = environment->map;
  if (!map_) return;
  color_ *= map_->sky_scale;
  texture_ = {map_->sky, {.wrap_v = Wrap::kClamp}};
  const auto& table = map_->sampling.Get<Table>(*map_->sky);
  if (table.rows.total() > 0) table_ = &table;
}

Arrival Sky::At(vec2 uv, vec3 direction) const {
  Arrival arrival{direction, 1e30f, color_ * vec3(rays::ReadTexture(texture_, uv))};
  if (table_ == nullptr) return arrival;
  const auto [width, height] = table_->size;
  const glm::ivec2 cell = clamp(glm::ivec2(uv * vec2(width, height)), glm::ivec2(0), glm::ivec2(width, height) - 1);
  arrival.density = table_->rows.Chance(cell.y) * table_->columns[cell.y].Chance(cell.x) *
                    static_cast<float>(table_->size.area()) / (2 * kPi * kPi * std::max(length(vec2(direction)), 1e-6f));
  return arrival;
}

Arrival Sky::Meet(vec3 direction) const {
  if (!map_) return {direction, 1e30f, color_};
  const vec3 d = direction;
  return At(shading::LatLongFromDirection({d.x * turn_.x + d.y * turn_.y, d.y * turn_.x - d.x * turn_.y, d.z}), d);
}

Arrival Sky::Sample(vec2 u) const {
  const uint32_t row = table_->rows.Pick(u.y);
  const uint32_t column = table_->columns[row].Pick(u.x);
  // Kept off the cell's borders, so that rounding cannot move it to the next.
  const vec2 uv = (vec2(column, row) + clamp(u, 1e-3f, 1 - 1e-3f)) / vec2(table_->size.width, table_->size.height);
  const vec2 polar = OnCircle(uv.y / 2);
  const vec2 d = OnCircle(1 - uv.x) * -polar.y;
  return At(uv, {d.x * turn_.x - d.y * turn_.y, d.y * turn_.x + d.x * turn_.y, polar.x});
}

}  // namespace farlight::trace
