#include "renderer/raster/point_lights.h"

namespace farlight::raster {
namespace {

using Eigen::Vector3d;
using std::numbers::pi;

constexpr int kSourceMapSide = 512;

void Shrink(PlacedLight& placed) {
  auto& [light, world_from_light, corners, in_map] = placed;
  if (light.kind == LightKind::kDirectional) light.radius = std::sin(light.cone_rad);
  if (!light.punctual()) light.range = INFINITY;
  const double area = ShownArea(light);
  if (light.kind == LightKind::kSphere) {
    light.kind = LightKind::kPoint;
    light.intensity *= area;
    light.attenuation = Vector3d::UnitZ();
  }
  if (!light.flat()) return;
  const auto& [a, b, c] = light.corners;
  corners = {world_from_light * a, world_from_light * b, world_from_light * c};
  const bool triangle = light.kind == LightKind::kTriangle;
  const Vector3d normal = (b - a).cross(c - a);
  light.intensity *= area;
  light.attenuation = {area / pi, 0, 1};  // Exact on a disk's axis.
  light.cone_rad = pi / 2;
  const Vector3d centre = triangle ? ((a + b + c) / 3).eval() : (b + c) / 2;
  // A little in front, as it may lie flush with a wall.
  world_from_light = world_from_light *
                     Eigen::Translation3d(centre + normal.normalized() * (0.01 * std::sqrt(area))) *
                     Eigen::Quaterniond::FromTwoVectors(Vector3d::UnitZ(), normal);
}

PlacedLight LightOf(const SkySource& source, const Environment& sky, bool sized) {
  const Vector3d toward = Eigen::AngleAxisd(sky.rotation_rad, Vector3d::UnitZ()) *
                          Eigen::Vector3f(source.direction.data()).cast<double>();
  return {{.intensity = sky.intensity,
           .color = Eigen::Vector3f(source.lux.data()).cast<double>(),
           .cast_shadows = sky.cast_shadows,
           .radius = sized ? std::sin(source.half_angle) : 0},
          Eigen::Isometry3d(Eigen::Quaterniond::FromTwoVectors(Vector3d::UnitZ(), -toward))};
}

}  // namespace

std::vector<PlacedLight> AsPointLights(const Snapshot& snapshot, bool sized_sky) {
  std::vector<PlacedLight> lights;
  for (const auto& [light, node] : snapshot.contents->lamps) {
    if (light.kind == LightKind::kAmbient || light.strength().isZero(0)) continue;
    PlacedLight& placed =
        lights.emplace_back(PlacedLight{light, snapshot.nodes[node].world_from_node});
    Shrink(placed);
  }
  if (!snapshot.environment || !snapshot.environment->map) return lights;
  const Environment& sky = *snapshot.environment;
  if (sky.constellation) {
    for (const SkySource& source : *sky.constellation)
      lights.push_back(LightOf(source, sky, sized_sky));
  } else if (const std::optional<SkySource>& sun = sky.map->sun) {
    lights.push_back(LightOf(*sun, sky, sized_sky));
  }
  if (!sized_sky || !sky.has_sources()) return lights;
  for (const SkySource& source : sky.map->sources) {
    PlacedLight& placed = lights.emplace_back(LightOf(source, sky, true));
    placed.in_map = true;
    placed.light.shadow_map_size = kSourceMapSide;
  }
  return lights;
}

}  // namespace farlight::raster
