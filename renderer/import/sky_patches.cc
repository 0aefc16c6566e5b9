#include "renderer/import/sky_patches.h"

#include <algorithm>

namespace farlight {

Patch PatchOf(const Radiances& sky, size_t index) {
  const auto [direction, solid_angle] = CellOf(sky.size, index);
  return {Eigen::Vector3d(direction.x, direction.y, direction.z).normalized(),
          sky.pixels[index].head<3>().cast<double>() * solid_angle};
}

std::vector<Patch> PatchesOf(const Radiances& sky) {
  const Radiances small = sky.Resized({256, 128});
  std::vector<Patch> patches(small.pixels.size());
  for (size_t i = 0; i < patches.size(); ++i) patches[i] = PatchOf(small, i);
  return patches;
}

SkySource Cluster::Source() const {
  const double compactness = std::min(moment.norm() / LuminanceOf(lux), 1.0);
  SkySource source{.half_angle = static_cast<float>(std::min(std::acos(2 * compactness - 1), 1.5))};
  Eigen::Vector3f::Map(source.direction.data()) = moment.normalized().cast<float>();
  Eigen::Array3f::Map(source.lux.data()) = (lux * compactness).cast<float>();
  return source;
}

}  // namespace farlight
