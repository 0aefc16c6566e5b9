#include "renderer/trace/stage.h"

#include "renderer/core/digest.h"
#include "renderer/core/recent_cache.h"
#include "renderer/sensor/ray_work.h"
#include "renderer/shading/albedo_table.h"
#include "renderer/trace/scene_emitters.h"

namespace farlight::trace {
namespace {

// The albedo changes so slowly with the index that near ones can share a table.
std::shared_ptr<const GlassAlbedo> AlbedoOfGlass(float ior) {
  static RecentCache<GlassAlbedo> cache(256);
  const float rounded = std::max(std::round(ior * 50) / 50, 1.02f);
  return cache.Get(Hash(rounded), 1, [&] { return GlassAlbedo(rounded); });
}

const float* AlbedoTable() {
  static const std::vector<shading::LobeAlbedo> kTable = shading::TabulateAlbedo();
  return &kTable[0].mirror;
}

int32_t FlagsOf(const Surface& surface, bool mirrored) {
  const Material& m = surface.material;
  const Mesh& mesh = *surface.mesh;
  const bool painted = mesh.has_colors || m.textures[kBaseColor].texture ||
                       m.textures[kMetallicRoughness].texture || m.textures[kNormal].texture;
  int32_t flags = 0;
  for (const auto& [flag, holds] : {std::pair{kPlain, surface.plain()},
                                    {kSolid, surface.solid_glass()},
                                    {kLayered, m.layered()},
                                    {kPainted, painted},
                                    {kBumpy, m.textures[kNormal].texture != nullptr},
                                    {kUnshadowed, !surface.receives_shadows},
                                    {kUnlit, m.unlit != 0},
                                    {kOneSided, m.double_sided == 0},
                                    {kMirrored, mirrored}}) {
    flags |= holds ? flag : 0;
  }
  return flags;
}

SurfaceOf<One> Place(const Surface& surface, const rays::RayScene::Placement& placement) {
  const Material& m = surface.material;
  const Eigen::Vector3f reach =
      surface.mesh->bounds.min().cwiseAbs().cwiseMax(surface.mesh->bounds.max().cwiseAbs());
  vec3 size = abs(placement.offset);
  for (int axis = 0; axis < 3; ++axis) size += abs(placement.linear[axis]) * reach[axis];
  const int32_t flags = FlagsOf(surface, placement.mirrored);
  return {{placement.linear[0], placement.linear[1], placement.linear[2]},
          placement.offset,
          (size + 0.01f * MaxOf(size)) * 1e-6f,
          flags,
          ToVec3(m.base_color),
          m.metallic,
          m.roughness,
          m.specular,
          m.glass() ? m.transmission : 0,
          m.ior,
          (flags & kSolid) != 0 ? m.layer_factors().absorption : vec3(0),
          kNone};
}

}  // namespace

Stage::Stage(const Snapshot& snapshot, const Eigen::Isometry3d& world_from_eye)
    : rays(sensor::RaySceneFor(snapshot, world_from_eye.translation())),
      albedos(AlbedoTable()),
      sky(snapshot.environment) {
  std::vector<Emitter> near;
  std::vector<Emitter> distant;
  for (uint32_t i = 0; i < snapshot.contents->surfaces.size(); ++i) {
    const Surface& surface = rays->surface(i);
    const Material& material = surface.material;
    SurfaceOf<One>& placed = surfaces.emplace_back(Place(surface, rays->placement(i)));
    const auto first = static_cast<int32_t>(near.size());
    AddGlowingSurface(*rays, i, 4 * MaxOf(placed.slack), near);
    if (std::ssize(near) > first) placed.first_emitter = first;
    links.push_back(
        {surface.mesh->shaded.vertices.data(), surface.mesh->shaded.indices.data(),
         material.glass() && material.roughness > 0 ? AlbedoOfGlass(material.ior) : nullptr});
    any_painted |= Is(i, kPainted);
    all_plain &= surface.plain();
  }
  for (const auto& [light, node] : snapshot.contents->lamps) {
    if (light.kind == LightKind::kAmbient) {
      ambient += ToVec3(light.strength());
    } else {
      Emitter& e = (light.kind == LightKind::kDirectional ? distant : near)
                       .emplace_back(MakeEmitter(light, snapshot.nodes[node].world_from_node,
                                                 rays->origin()));
      if (!light.profile) continue;
      e.flags |= kProfiled;
      e.triangle = static_cast<int32_t>(profiles.size());
      profiles.push_back(light.profile);
    }
  }
  if (snapshot.needs_headlamp())
    distant.push_back(MakeEmitter(Headlamp(), world_from_eye, rays->origin()));
  lamps = LightTree(std::move(near));
  suns = LightTree(std::move(distant));
}

}  // namespace farlight::trace
