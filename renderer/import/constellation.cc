#include "renderer/import/constellation.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <complex>
#include <span>

#include "renderer/import/sky_patches.h"

namespace farlight {
namespace {

using Eigen::Vector3d;
using std::numbers::phi, std::numbers::pi;

// One round of Lloyd's method.
std::vector<Cluster> Gather(const std::vector<Patch>& patches,
                            const std::vector<Vector3d>& centres) {
  std::vector<Cluster> clusters(centres.size());
  for (const Patch& patch : patches) {
    const auto nearest = std::ranges::max_element(
        centres, {}, [&](const Vector3d& c) { return c.dot(patch.direction); });
    clusters[nearest - centres.begin()].Add(patch);
  }
  std::erase_if(clusters, [](const Cluster& cluster) { return !(cluster.moment.norm() > 0); });
  return clusters;
}

std::vector<Vector3d> CentresOf(const std::vector<Cluster>& clusters) {
  std::vector<Vector3d> centres(clusters.size());
  std::ranges::transform(clusters, centres.begin(),
                         [](const Cluster& cluster) { return cluster.moment.normalized(); });
  return centres;
}

// Cohen and Debevec (2001), seeded as Kollig and Keller (2003) do it: new centres start beside
// those that stand for most.
std::vector<Cluster> ByKMeans(const std::vector<Patch>& patches, size_t count) {
  std::vector<Cluster> clusters = Gather(patches, {Vector3d::UnitZ()});
  for (int round = 0; round < 48 && !clusters.empty(); ++round) {
    std::ranges::stable_sort(clusters, std::greater(), &Cluster::error);
    std::vector<Vector3d> centres = CentresOf(clusters);
    for (size_t i = 0; i <= clusters.size() / 5 && centres.size() < count; ++i) {
      const Vector3d aside =
          Eigen::AngleAxisd(2.4 * round, centres[i]) * centres[i].unitOrthogonal();
      centres.push_back((centres[i] + 1e-3 * aside).normalized());
    }
    clusters = Gather(patches, centres);
  }
  return clusters;
}

using Complex = std::complex<double>;

// Half of a Penrose rhombus, on Lambert's equal-area disk of radius 2.
struct Tile {
  bool acute;
  std::array<Complex, 3> corners;  // The apex is first.
  std::span<Patch> patches;
  Cluster light;
};

// Robinson's rule: each half is one of each kind, with areas in the golden ratio.
std::array<Tile, 2> Split(const Tile& tile) {
  const auto [a, b, c] = tile.corners;
  const Complex cut = tile.acute ? a + (b - a) / phi : b + (c - b) / phi;
  const Complex from = tile.acute ? c : a;
  const auto side = [&](Complex p) { return std::imag((p - from) / (cut - from)) > 0; };
  const auto rest = std::stable_partition(
      tile.patches.begin(), tile.patches.end(), [&, wanted = side(b)](const Patch& patch) {
        const Vector3d& d = patch.direction;
        return side(Complex(d.x(), d.y()) * std::sqrt(2 / (1 + d.z()))) == wanted;
      });
  std::array<Tile, 2> halves{Tile{true,
                                  tile.acute ? std::array{c, cut, b} : std::array{b, a, cut},
                                  {tile.patches.begin(), rest}},
                             Tile{false, {cut, c, a}, {rest, tile.patches.end()}}};
  for (Tile& half : halves) {
    for (const Patch& patch : half.patches) half.light.Add(patch);
  }
  return halves;
}

// After Ostromoukhov et al. (2004): a Penrose tiling is subdivided where the light is, and each
// tile gives a sample. Two rounds of relaxation take the place of their table of corrections.
std::vector<Cluster> ByPenroseTiles(std::vector<Patch> patches, size_t count) {
  std::vector<Tile> tiles{
      {true,
       {Complex(-8, 0), std::polar(12.0, pi / 10) - 8.0, std::polar(12.0, -pi / 10) - 8.0},
       patches}};
  for (const Patch& patch : patches) tiles[0].light.Add(patch);
  for (size_t i = 0; i < 64 * count && !tiles.empty() && tiles.size() < count; ++i) {
    const auto worst =
        std::ranges::max_element(tiles, {}, [](const Tile& tile) { return tile.light.error(); });
    const auto halves = Split(*worst);
    tiles.erase(worst);
    std::ranges::copy_if(halves, std::back_inserter(tiles),
                         [](const Tile& half) { return half.light.moment.norm() > 0; });
  }
  std::vector<Cluster> clusters(tiles.size());
  std::ranges::transform(tiles, clusters.begin(), &Tile::light);
  for (int round = 0; round < 2 && !clusters.empty(); ++round)
    clusters = Gather(patches, CentresOf(clusters));
  return clusters;
}

}  // namespace

std::vector<SkySource> Constellation(const Radiances& sky, int count, Placement placement) {
  const std::vector<Cluster> clusters = placement == Placement::kPenrose
                                            ? ByPenroseTiles(PatchesOf(sky), count)
                                            : ByKMeans(PatchesOf(sky), count);
  std::vector<SkySource> sources(clusters.size());
  std::ranges::transform(clusters, sources.begin(), &Cluster::Source);
  return sources;
}

}  // namespace farlight
