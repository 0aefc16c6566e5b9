#include "renderer/trace/scene_emitters.h"

#include <map>

#include "renderer/core/digest.h"
#include "renderer/rays/mesh_point.h"
#include "renderer/shading/lights.h"

namespace farlight::trace {
namespace {

using Eigen::Vector3d;

constexpr size_t kSmallMesh = 32;

bool Glows(const Surface& surface) {
  return surface.material.unlit == 0 && MaxOf(ToVec3(surface.material.emissive)) > 0;
}

// Of the emissive texture over a triangle. It only steers rays, so it need not be exact.
float Brightness(const Surface& surface, const rays::MeshPoint& middle) {
  const TextureUse& use = surface.material.textures[kEmissive];
  return use.texture ? Luminance(rays::ReadTextureOver(use, middle.Uv(use), 4 * middle.UvArea(use))) : 1;
}

// For each large glowing surface, its triangles by area and brightness. Poses do not change them.
struct GlowingMeshes {
  explicit GlowingMeshes(const Contents& contents) : of_surface(contents.surfaces.size()) {
    for (size_t i = 0; i < of_surface.size(); ++i) {
      const Surface& surface = contents.surfaces[i];
      if (!Glows(surface) || surface.mesh->triangles() <= kSmallMesh) continue;
      const TextureUse& use = surface.material.textures[kEmissive];
      const auto [entry, added] = shared.try_emplace(
          Hash(surface.mesh->key, use.texture ? use.texture->key : 0, use.sampling, surface.material.uv_scale));
      of_surface[i] = &entry->second;
      if (!added) continue;
      std::vector<float> weights(surface.mesh->triangles());
      for (uint32_t triangle = 0; triangle < weights.size(); ++triangle) {
        const rays::MeshPoint middle(surface, triangle, vec2(1.0f / 3));
        const auto corner = [&](int k) { return ToVec3(middle.corner(k).position); };
        weights[triangle] = length(cross(corner(1) - corner(0), corner(2) - corner(0))) / 2 * Brightness(surface, middle);
      }
      entry->second = Distribution(weights);
    }
  }

  std::map<uint64_t, Distribution> shared;
  std::vector<const Distribution*> of_surface;
};

void Span(vec3 origin, vec3 edge_u, vec3 edge_v, Emitter& emitter) {
  const vec3 normal = cross(edge_u, edge_v);
  const float area = length(normal);
  emitter.origin = origin;
  emitter.edge_u = edge_u;
  emitter.edge_v = edge_v;
  emitter.axis = area > 0 ? normal / area : vec3(0, 0, 1);
  emitter.area = area * (emitter.shape == Emitter::kTriangle ? 0.5f : emitter.shape == Emitter::kDisk ? kPi / 4 : 1);
}

}  // namespace

Emitter EmitterOf(const Light& light, const Eigen::Isometry3d& world_from_light, const Vector3d& origin) {
  Emitter emitter{.color = ToVec3((light.color * light.intensity).eval()),
                  .origin = ToVec3((world_from_light.translation() - origin).eval()),
                  .axis = ToVec3(world_from_light.linear().col(2)),
                  .radius = static_cast<float>(light.radius),
                  .casts_shadows = light.cast_shadows};
  if (light.flat()) {
    emitter.shape = light.kind == LightKind::kRect   ? Emitter::kRectangle
                    : light.kind == LightKind::kDisk ? Emitter::kDisk
                                                     : Emitter::kTriangle;
    const auto& [a, b, c] = light.corners;
    const auto turned = [&](const Vector3d& v) { return ToVec3((world_from_light.linear() * v).eval()); };
    Span(ToVec3((world_from_light * a - origin).eval()), turned(b - a), turned(c - a), emitter);
  } else if (light.kind == LightKind::kDirectional) {
    emitter.shape = Emitter::kSun;
    emitter.radius = static_cast<float>(std::sin(light.cone_rad));
  } else if (light.kind == LightKind::kSphere) {
    emitter.shape = Emitter::kSphere;
    emitter.color *= kPi * emitter.radius * emitter.radius;
  } else {
    emitter.shape = light.radius > 0 ? Emitter::kSphere : Emitter::kPoint;
    emitter.attenuation = ToVec3(light.attenuation);
    if (light.kind == LightKind::kSpot && light.cone_rad < std::numbers::pi) {
      emitter.cone_rad = static_cast<float>(light.cone_rad);
      emitter.cone_edge = shading::ConeEdge(emitter.cone_rad);
    }
  }
  return emitter;
}

std::vector<uint32_t> AddGlowingSurfaces(const rays::RayScene& scene, std::vector<Emitter>& emitters) {
  const Contents& contents = scene.contents();
  const auto& meshes = contents.glowing_meshes.Get<GlowingMeshes>(contents);
  std::vector<uint32_t> firsts(contents.surfaces.size(), Emitter::kNoSurface);
  for (uint32_t i = 0; i < firsts.size(); ++i) {
    const Surface& surface = scene.surface(i);
    if (!Glows(surface)) continue;
    firsts[i] = emitters.size();
    const Mesh& mesh = *surface.mesh;
    const rays::RayScene::Placement& placement = scene.placement(i);
    // The inside of a closed mesh is left to bounced rays, which cannot miss it.
    Emitter emitter{.shape = Emitter::kMesh,
                    .color = ToVec3(surface.material.emissive),
                    .axis = {0, 0, 1},
                    .two_sided = surface.material.double_sided != 0 && !mesh.closed,
                    .surface = i,
                    .triangles = meshes.of_surface[i]};
    if (emitter.triangles != nullptr) {
      const glm::mat3& m = placement.linear;
      const vec3 half = ToVec3(mesh.bounds.sizes().eval()) / 2.0f;
      emitter.origin = m * ToVec3(mesh.bounds.center().eval()) + placement.offset;
      emitter.radius = length(abs(m[0]) * half.x + abs(m[1]) * half.y + abs(m[2]) * half.z);
      emitter.area = static_cast<float>(emitter.triangles->total()) * std::cbrt(Square(determinant(m)));
      emitters.push_back(emitter);
      continue;
    }
    emitter.shape = Emitter::kTriangle;
    for (; emitter.triangle < mesh.triangles(); ++emitter.triangle) {
      const rays::MeshPoint middle(surface, emitter.triangle, vec2(1.0f / 3));
      const auto corner = [&](int k) { return placement.linear * ToVec3(middle.corner(k).position); };
      Emitter& part = emitters.emplace_back(emitter);
      Span(corner(0) + placement.offset, corner(1) - corner(0), corner(2) - corner(0), part);
      if (placement.mirrored) part.axis = -part.axis;
      part.color *= Brightness(surface, middle);
    }
  }
  return firsts;
}

}  // namespace farlight::trace
