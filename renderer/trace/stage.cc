#include "renderer/trace/stage.h"

#include "renderer/core/digest.h"
#include "renderer/core/recent_cache.h"
#include "renderer/sensor/ray_work.h"
#include "renderer/trace/scene_emitters.h"

namespace farlight::trace {
namespace {

// The albedo changes so slowly with the index that near ones can share a table.
std::shared_ptr<const GlassAlbedo> AlbedoOfGlass(float ior) {
  static RecentCache<GlassAlbedo> cache(256);
  const float rounded = std::max(std::round(ior * 50) / 50, 1.02f);
  return cache.Get(Hash(rounded), 1, [&] { return GlassAlbedo(rounded); });
}

SurfaceTraits TraitsOf(const Surface& surface, const rays::RayScene::Placement& placement) {
  const Material& material = surface.material;
  const Eigen::Vector3f reach = surface.mesh->bounds.min().cwiseAbs().cwiseMax(surface.mesh->bounds.max().cwiseAbs());
  vec3 size = abs(placement.offset);
  for (int axis = 0; axis < 3; ++axis) size += abs(placement.linear[axis]) * reach[axis];
  SurfaceTraits traits{.slack = (size + 0.01f * MaxOf(size)) * 1e-6f,
                       .solid = material.glass() && surface.mesh->closed && surface.mesh->bounds.volume() > 0,
                       .plain = material.alpha_mode == AlphaMode::kOpaque && !material.glass()};
  for (const TextureUse& use : material.textures) traits.textured |= use.texture != nullptr;
  if (traits.solid)
    traits.absorption = -log(max(ToVec3(material.attenuation_color), 1e-9f)) / material.attenuation_distance;
  if (material.glass() && material.roughness > 0) traits.glass_albedo = AlbedoOfGlass(material.ior);
  return traits;
}

}  // namespace

Stage::Stage(const Snapshot& snapshot, const Eigen::Isometry3d& world_from_eye)
    : rays(sensor::RaySceneFor(snapshot, world_from_eye.translation())), sky(snapshot.environment) {
  std::vector<Emitter> near;
  std::vector<Emitter> distant;
  const std::vector<uint32_t> firsts = AddGlowingSurfaces(*rays, near);
  for (uint32_t i = 0; i < firsts.size(); ++i) {
    traits.push_back(TraitsOf(rays->surface(i), rays->placement(i)));
    traits.back().first_emitter = firsts[i];
    all_plain &= traits.back().plain;
  }
  for (const auto& [light, node] : snapshot.contents->lamps) {
    if (light.kind == LightKind::kAmbient) {
      ambient += ToVec3((light.color * light.intensity).eval());
    } else {
      (light.kind == LightKind::kDirectional ? distant : near)
          .push_back(EmitterOf(light, snapshot.nodes[node].world_from_node, rays->origin()));
    }
  }
  if (snapshot.needs_headlamp()) distant.push_back(EmitterOf(Headlamp(), world_from_eye, rays->origin()));
  lamps = LightTree(std::move(near));
  suns = LightTree(std::move(distant));
}

}  // namespace farlight::trace
