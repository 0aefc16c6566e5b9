#include "renderer/raster/light_ranking.h"

#include <algorithm>

#include "renderer/shading/lights.h"

namespace farlight::raster {
namespace {

using Eigen::Vector3d;

constexpr size_t kBrightLamps = 4;

// Spread through the view, in the world.
std::vector<Vector3d> ProbesOf(const Sight& sight, std::pair<double, double> depths) {
  std::vector<Vector3d> probes;
  for (const Frustum& face : sight.faces) {
    for (int i = 0; i < 27; ++i) {
      const Eigen::Array3d at = (Eigen::Array3i(i % 3, i / 3 % 3, i / 9).cast<double>() + 0.5) / 3;
      const double z = depths.first * std::pow(depths.second / depths.first, at.z());
      const Eigen::Vector2d aside =
          face.window.min().array() + face.window.sizes().array() * at.head<2>();
      const double scale = face.perspective ? z : 1;
      probes.push_back(face.view_from_world.inverse() *
                       Vector3d(aside.x() * scale, aside.y() * scale, z));
    }
  }
  return probes;
}

double Importance(const PlacedLight& placed, std::span<const Vector3d> probes) {
  const Light& light = placed.light;
  const shading::vec2 edge = ConeEdgeOf(light);
  const shading::vec3 attenuation(light.attenuation.x(), light.attenuation.y(),
                                  light.attenuation.z());
  double sum = 0;
  for (const Vector3d& probe : probes) {
    const Vector3d offset = probe - placed.world_from_light.translation();
    const auto distance = static_cast<float>(offset.norm());
    const auto cosine =
        static_cast<float>(offset.normalized().dot(placed.world_from_light.linear().col(2)));
    // The root keeps one probe that happens to lie by a lamp from deciding.
    sum +=
        std::sqrt(shading::DistanceFalloff(attenuation, distance) *
                  shading::RangeFalloff(static_cast<float>(1 / light.range), distance) *
                  (light.flat() ? shading::Saturate(cosine) : shading::ConeFalloff(edge, cosine)));
  }
  return sum * sum * light.strength().sum();
}

}  // namespace

bool MayReach(const PlacedLight& placed, const Sight& sight) {
  return std::isinf(placed.light.range) ||
         std::ranges::any_of(sight.faces, [&](const Frustum& face) {
           const Vector3d centre = face.view_from_world * placed.world_from_light.translation();
           return std::ranges::all_of(face.Planes(), [&](const Eigen::Vector4d& plane) {
             return plane.dot(centre.homogeneous()) > -placed.light.range;
           });
         });
}

void ListFainterLamps(const Sight& sight, std::pair<double, double> depths,
                      std::span<LightLayout> lights) {
  if (!(depths.first > 0)) depths = {sight.whole.near, sight.whole.far};
  const std::vector<Vector3d> probes = ProbesOf(sight, depths);
  std::vector<std::pair<double, size_t>> ranked;
  for (size_t i = 0; i < lights.size(); ++i) {
    if (lights[i].light.kind != LightKind::kDirectional && lights[i].light.shadow_map_size == 0)
      ranked.emplace_back(-Importance(lights[i], probes), i);
  }
  std::ranges::sort(ranked);
  for (size_t i = kBrightLamps; i < ranked.size(); ++i) lights[ranked[i].second].listed = true;
}

}  // namespace farlight::raster
