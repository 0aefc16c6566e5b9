#include "renderer/import/sky_sources.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <queue>

#include "renderer/core/error.h"
#include "renderer/core/parallel.h"
#include "renderer/import/sky_patches.h"

namespace farlight {
namespace {

using Eigen::Array3d;
using Eigen::Vector3d;

struct SourceRule {
  double largest_sr;
  double threshold;  // Times the mean. Light above it makes most of the variance of even sampling.
  double least_share;  // Of all the light.
};

constexpr SourceRule kSun{0.01, 8, 0.25};
constexpr SourceRule kLesserSource{0.4, 4, 0.05};
constexpr size_t kLesserSources = 3;

double Level(const Radiances& sky, size_t i) {
  return LuminanceOf(sky.pixels[i].head<3>().cast<double>());
}

double TotalOf(const Radiances& sky) {
  double total = 0;
  for (size_t first = 0; first < sky.pixels.size(); first += sky.size.width) {
    const double solid_angle = CellOf(sky.size, first).second;
    for (size_t i = first; i < first + sky.size.width; ++i) total += Level(sky, i) * solid_angle;
  }
  return total;
}

// Ward's greedy method: from the brightest pixel, toward the brightest neighbour, until the source
// is too large or its rim is under the threshold. Returns it, and the pixels as they are without
// it.
std::pair<Cluster, std::vector<std::pair<size_t, Eigen::Array4f>>> Grow(const Radiances& sky,
                                                                        double total,
                                                                        const SourceRule& rule) {
  const size_t width = sky.size.width;
  size_t brightest = 0;
  for (size_t i = 0; i < sky.pixels.size(); ++i) {
    if (Level(sky, i) > Level(sky, brightest)) brightest = i;
  }
  const double threshold = rule.threshold * total / (4 * std::numbers::pi);
  std::priority_queue<std::pair<double, size_t>> rim;
  rim.emplace(Level(sky, brightest), brightest);
  std::vector<bool> reached(sky.pixels.size());
  reached[brightest] = true;
  std::vector<std::pair<size_t, Eigen::Array4f>> claimed;
  for (double size = 0; !rim.empty() && rim.top().first > threshold;) {
    const size_t i = rim.top().second;
    if ((size += CellOf(sky.size, i).second) >= rule.largest_sr) break;
    rim.pop();
    claimed.emplace_back(i, sky.pixels[i]);
    const size_t row = i - i % width;
    for (const size_t next :
         {row + (i + 1) % width, row + (i + width - 1) % width, i - width, i + width}) {
      if (next >= reached.size() || reached[next]) continue;
      reached[next] = true;
      rim.emplace(Level(sky, next), next);
    }
  }
  // The sky goes on behind it, as bright as its rim.
  const double floor = rim.empty() ? 0 : std::min(rim.top().first, threshold);
  Cluster source;
  for (auto& [i, pixel] : claimed) {
    const Patch patch = PatchOf(sky, i);
    const double kept = floor / Level(sky, i);
    source.Add({patch.direction, patch.lux * (1 - kept)});
    pixel *= static_cast<float>(kept);
  }
  return {source, std::move(claimed)};
}

}  // namespace

std::optional<SkySource> TakeSun(Radiances& sky) {
  const double total = TotalOf(sky);
  const auto [sun, without] = Grow(sky, total, kSun);
  if (!(LuminanceOf(sun.lux) > kSun.least_share * total)) return std::nullopt;
  for (const auto& [i, pixel] : without) sky.pixels[i] = pixel;
  return sun.Source();
}

std::vector<SkySource> FindSources(Radiances sky) {
  const double total = TotalOf(sky);
  std::vector<SkySource> sources;
  // The brightest pixels may be glints that have little light.
  for (int tries = 0; tries < 16 && sources.size() < kLesserSources; ++tries) {
    const auto [source, without] = Grow(sky, total, kLesserSource);
    if (LuminanceOf(source.lux) > kLesserSource.least_share * total)
      sources.push_back(source.Source());
    for (const auto& [i, pixel] : without) sky.pixels[i] = pixel;
  }
  return sources;
}

SkySource RecoverSun(const Radiances& sky, const Radiances& ball, float albedo) {
  constexpr int kSide = 40;
  std::vector<Patch> missing;  // By the ball's normal.
  for (int i = 0; i < kSide * kSide; ++i) {
    const shading::vec2 place =
        (shading::vec2(glm::ivec2(i % kSide, i / kSide)) + 0.5f) / float{kSide};
    const shading::vec2 at = place * 2.0f - 1.0f;
    if (length(at) > 0.95f) continue;
    missing.push_back({{-std::sqrt(1 - dot(at, at)), -at.x, -at.y},
                       ball.At(place).head<3>().cast<double>() * std::numbers::pi / albedo});
  }
  double brightest = 0;
  for (const Patch& point : missing) brightest = std::max(brightest, LuminanceOf(point.lux));
  const std::vector<Patch> patches = PatchesOf(sky);
  ParallelFor(missing.size(), [&](size_t i) {
    for (const Patch& patch : patches)
      missing[i].lux -= patch.lux * std::max(patch.direction.dot(missing[i].direction), 0.0);
  });
  // Least squares over the part that faces the sun, which is found anew from each answer.
  Vector3d toward =
      std::ranges::max_element(missing, {}, [](const Patch& p) { return p.lux.sum(); })->direction;
  Array3d lux = Array3d::Zero();
  for (int round = 0; round < 8; ++round) {
    Eigen::Matrix3d squares = 1e-9 * Eigen::Matrix3d::Identity();
    Eigen::Matrix3d sums = Eigen::Matrix3d::Zero();
    for (const auto& [normal, value] : missing) {
      if (normal.dot(toward) < 0.1) continue;
      squares += normal * normal.transpose();
      sums += normal * value.matrix().transpose();
    }
    const Eigen::Matrix3d fit = squares.ldlt().solve(sums);
    toward = fit.rowwise().sum().normalized();
    lux = (fit.transpose() * toward).array().max(0);
  }
  if (!(LuminanceOf(lux) > 0.05 * brightest))
    Reject("the ball shows no light that the probe lacks");
  return Cluster{toward * LuminanceOf(lux), lux}.Source();
}

}  // namespace farlight
