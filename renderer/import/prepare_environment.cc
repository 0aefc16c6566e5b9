// Prefiltering sums the environment as a quadtree, in small cells near the lobe and large ones
// away from it. Unlike sampling, that has no noise, so a sun leaves no speckles.
#include "renderer/import/prepare_environment.h"

#include <tbb/parallel_for.h>

#include "renderer/import/prepare_texture.h"
#include "renderer/import/sky_sources.h"
#include "renderer/scene/resample.h"
#include "renderer/scene/texels.h"
#include "renderer/shading/brdf.h"
#include "renderer/shading/prefiltered.h"

namespace farlight {
namespace {

using Eigen::Array4f;
using shading::kPi;
using shading::vec2;
using shading::vec3;

constexpr Extent kGrid{1024, 512};
constexpr int kTreeLevels = 8;  // Down to 8 by 4 cells.

// Four cells that share a parent, one in each lane.
struct Siblings {
  Array4f x, y, z;  // Toward each cell's centre of brightness.
  Array4f r, g, b;  // Radiance times solid angle.
  Array4f solid_angle;
};

class Quadtree {
 public:
  explicit Quadtree(const std::vector<Array4f>& grid) {
    std::vector<Cell> cells = Leaves(grid);
    for (int level = 0; level < kTreeLevels; ++level)
      cells = AddLevel(cells, MipExtent(kGrid, level + 1));
  }

  // The mean radiance about n, weighted by the cosine and by GGX for a viewer along n. With an
  // alpha of 1 and no masking that is the cosine alone.
  Array4f Convolve(vec3 n, float alpha, bool masked) const {
    Sum sum{.n = n, .alpha2 = alpha * alpha, .masked = masked};
    for (int level = 0; level < kTreeLevels; ++level) {
      // A cell is split if it is wide beside both the lobe and its own distance from the lobe.
      const float width = kPi / static_cast<float>(MipExtent(kGrid, level).height);
      const float reach = width > 0.15f && alpha > 0.1f ? kPi : std::min(2.2f * width, kPi);
      const bool fine_enough = level == 0 || width < std::min(0.5f * alpha, 0.15f);
      sum.split_above[level] = fine_enough ? 2 : std::cos(reach);
    }
    const Extent top = MipExtent(kGrid, kTreeLevels);
    for (int y = 0; y < top.height; ++y) {
      for (int x = 0; x < top.width; ++x) Visit(kTreeLevels - 1, x, y, sum);
    }
    return Array4f(sum.r.sum(), sum.g.sum(), sum.b.sum(), 0) / sum.weight.sum();
  }

 private:
  struct Cell {
    Array4f flux = Array4f::Zero();  // With the solid angle last.
    vec3 moment{0};
  };
  struct Sum {
    vec3 n;
    float alpha2 = 0;
    bool masked = false;
    std::array<float, kTreeLevels> split_above{};  // A cosine.
    Array4f r = Array4f::Zero(), g = r, b = r, weight = r;
  };

  static std::vector<Cell> Leaves(const std::vector<Array4f>& grid) {
    float brightest = 1e-20f;
    for (const Array4f& radiance : grid) brightest = std::max(brightest, radiance.head<3>().sum());
    std::vector<Cell> cells(grid.size());
    tbb::parallel_for(0, kGrid.height, [&](int y) {
      const float v = (static_cast<float>(y) + 0.5f) / kGrid.height;
      const float solid_angle = std::sin(v * kPi) * 2 * kPi * kPi / static_cast<float>(grid.size());
      for (int x = 0, i = y * kGrid.width; x < kGrid.width; ++x, ++i) {
        const vec3 direction =
            shading::DirectionFromLatLong({(static_cast<float>(x) + 0.5f) / kGrid.width, v});
        cells[i].flux = Array4f(grid[i][0], grid[i][1], grid[i][2], 1) * solid_angle;
        cells[i].moment = direction * solid_angle * (grid[i].head<3>().sum() / brightest + 1e-9f);
      }
    });
    return cells;
  }

  // Stores `cells` in fours, and returns their parents.
  std::vector<Cell> AddLevel(const std::vector<Cell>& cells, Extent parents) {
    std::vector<Cell> merged(parents.area());
    std::vector<Siblings>& level = levels_.emplace_back(parents.area());
    for (size_t i = 0; i < merged.size(); ++i) {
      for (int lane = 0; lane < 4; ++lane) {
        const size_t row = 2 * (i / parents.width) + lane / 2;
        const Cell& cell = cells[2 * (row * parents.width + i % parents.width) + lane % 2];
        const vec3 direction = normalize(cell.moment);
        level[i].x[lane] = direction.x;
        level[i].y[lane] = direction.y;
        level[i].z[lane] = direction.z;
        level[i].r[lane] = cell.flux[0];
        level[i].g[lane] = cell.flux[1];
        level[i].b[lane] = cell.flux[2];
        level[i].solid_angle[lane] = cell.flux[3];
        merged[i].flux += cell.flux;
        merged[i].moment += cell.moment;
      }
    }
    return merged;
  }

  void Visit(int level, int x, int y, Sum& sum) const {
    const Siblings& cells = levels_[level][y * (kGrid.width >> (level + 1)) + x];
    const Array4f cosine = cells.x * sum.n.x + cells.y * sum.n.y + cells.z * sum.n.z;
    // GgxDistribution and SmithVisibility, less constant factors, four at a time.
    Array4f weight = cosine.max(0) / ((1 - cosine).max(0) + sum.alpha2 * (1 + cosine)).square();
    if (sum.masked)
      weight /= cosine.max(0) + (sum.alpha2 + (1 - sum.alpha2) * cosine.square()).sqrt();
    for (int lane = 0; lane < 4; ++lane) {
      if (cosine[lane] < sum.split_above[level]) continue;
      weight[lane] = 0;
      Visit(level - 1, 2 * x + lane % 2, 2 * y + lane / 2, sum);
    }
    sum.r += weight * cells.r;
    sum.g += weight * cells.g;
    sum.b += weight * cells.b;
    sum.weight += weight * cells.solid_angle;
  }

  std::vector<std::vector<Siblings>> levels_;
};

Array4f Toward(const std::vector<Array4f>& grid, vec3 direction) {
  const vec2 at = shading::LatLongFromDirection(direction) * vec2(kGrid.width, kGrid.height) - 0.5f;
  const vec2 share = glm::fract(at);
  const auto row = [&](int down) -> Array4f {
    const int y = std::clamp(static_cast<int>(std::floor(at.y)) + down, 0, kGrid.height - 1);
    const int x = static_cast<int>(std::floor(at.x)) + kGrid.width;
    return (1 - share.x) * grid[y * kGrid.width + x % kGrid.width] +
           share.x * grid[y * kGrid.width + (x + 1) % kGrid.width];
  };
  return (1 - share.y) * row(0) + share.y * row(1);
}

std::vector<float> Prefilter(const std::vector<Array4f>& grid) {
  const Quadtree tree(grid);
  const auto width = static_cast<size_t>(shading::kPrefilteredWidth);
  std::vector<float> atlas(4 * width * static_cast<size_t>(shading::kPrefilteredHeight));
  for (int index = 0; index <= static_cast<int>(shading::kIrradianceLevel); ++index) {
    const auto level = static_cast<float>(index);
    const float side = shading::LevelSide(level);
    // No narrower than a texel, or a small sun could fall between two of them.
    const float alpha = std::max(
        shading::AlphaOf(shading::RoughnessFromLevel(std::min(level, shading::kLastLevel))),
        2 / side);
    tbb::parallel_for(0, static_cast<int>(side), [&](int y) {
      float* texel = &atlas[4 * width * (y + static_cast<size_t>(shading::LevelTop(level)))];
      for (int x = 0; x < static_cast<int>(side); ++x, texel += 4) {
        const vec3 n = shading::DirectionFromOctahedral(vec2(x, y) * 2.0f / (side - 1) - 1.0f);
        Array4f::Map(texel) = index == 0
                                  ? Toward(grid, n)
                                  : tree.Convolve(n, alpha, level < shading::kIrradianceLevel);
      }
    });
  }
  return atlas;
}

}  // namespace

std::shared_ptr<const EnvironmentMap> PrepareEnvironment(Bitmap bitmap, ProbeLayout given) {
  if (const ProbeLayout layout = Recognise(bitmap, given); layout != ProbeLayout::kLatLong) {
    const Radiances probe = Linearised(std::move(bitmap));
    Radiances sky = DrawProbe(
        ProbeLayout::kLatLong, ExtentOf(ProbeLayout::kLatLong, LatLongWidth(layout, probe.size)), 2,
        [&](vec3 direction) { return RadianceToward(probe, layout, direction); });
    bitmap = {.size = sky.size, .floats = std::move(sky.pixels)};
  }
  const Srgb8 srgb;
  const auto load = [&](size_t i) -> Array4f {
    return (bitmap.linear() ? bitmap.LinearAt(i) : srgb.Load(bitmap.pixels[i])).min(1e20f);
  };
  Radiances grid{kGrid, std::vector<Array4f>(kGrid.area())};
  Resample(bitmap.size, kGrid, load,
           [&](size_t i, const Array4f& value) { grid.pixels[i] = value; });
  const std::optional<SkySource> sun = TakeSun(grid);
  const auto storage = std::make_shared<HeapStorage<std::vector<float>>>();
  storage->contents = Prefilter(grid.pixels);
  const std::vector<SkySource> sources = FindSources(grid.Resized({256, 128}));

  bitmap.pixels.resize(bitmap.size.area());
  const size_t width = bitmap.size.width;
  std::vector<float> peaks(bitmap.size.height);
  tbb::parallel_for(size_t{0}, peaks.size(), [&](size_t y) {
    Array4f peak = Array4f::Constant(1e-20f);
    for (size_t i = y * width; i < (y + 1) * width; ++i) peak = peak.max(load(i));
    peaks[y] = peak.head<3>().maxCoeff();
  });
  const float scale = std::exp2(std::ceil(std::log2(std::ranges::max(peaks) / Rgb9e5::kLargest)));
  tbb::parallel_for(size_t{0}, peaks.size(), [&](size_t y) {
    for (size_t i = y * width; i < (y + 1) * width; ++i)
      bitmap.pixels[i] = Rgb9e5::Store(load(i) / scale);
  });
  return std::make_shared<EnvironmentMap>(
      EnvironmentMap{PrepareTexture(bitmap.size, TexelFormat::kRgb9e5, std::move(bitmap.pixels)),
                     scale, storage->contents, storage, sun, sources});
}

}  // namespace farlight
