#include "renderer/trace/surface_point.h"

#include "renderer/rays/mesh_point.h"

namespace farlight::trace {
namespace {

vec3 UnitOr(vec3 v, vec3 fallback) {
  const float length2 = dot(v, v);
  return length2 > 1e-36f && length2 < 1e36f ? v * (1 / std::sqrt(length2)) : fallback;
}

vec4 ReadBilinear(const TextureUse& use, vec2 uv) { return rays::ReadTexture(use, uv); }

}  // namespace

SurfacePoint ReadSurface(const Stage& stage, vec3 direction, const rays::Hit& hit, const vec2* jitter) {
  const Surface& surface = stage.rays->surface(hit.surface);
  const rays::RayScene::Placement& placement = stage.rays->placement(hit.surface);
  const SurfaceTraits& traits = stage.traits[hit.surface];
  const Material& material = surface.material;
  const rays::MeshPoint on_mesh(surface, hit.triangle, hit.weights);
  const auto read = [&](const TextureUse& use, vec2 uv) {
    return jitter != nullptr ? rays::PickTexel(use, uv, *jitter) : rays::ReadTexture(use, uv);
  };

  const vec3 outward = UnitOr(stage.rays->FrontOf(hit), -direction);
  const bool front = dot(outward, direction) <= 0;
  SurfacePoint point{placement.linear * on_mesh.position() + placement.offset,
                     front ? outward : -outward,
                     UnitOr(placement.normals * on_mesh.normal(), outward),
                     dot(traits.slack, abs(outward)),
                     front,
                     {vec3(on_mesh.BaseColor(read)), material.metallic, material.roughness, material.specular}};
  if (const TextureUse& use = material.textures[kMetallicRoughness]; use.texture) {
    const vec4 finish = read(use, on_mesh.Uv(use));
    point.material.metallic *= finish.z;
    point.material.roughness *= finish.y;
  }
  if (const TextureUse& use = material.textures[kNormal]; use.texture) {
    const vec3 bump = (vec3(read(use, on_mesh.Uv(use))) * 2.0f - 1.0f) * vec3(vec2(material.normal_scale), 1);
    const vec4 given = on_mesh.tangent();
    const vec3 tangent = UnitOr(placement.linear * vec3(given), vec3(0));
    const vec3 bitangent = cross(point.normal, tangent) * (placement.mirrored ? -given.w : given.w);
    point.normal = UnitOr(tangent * bump.x + bitangent * bump.y + point.normal * bump.z, point.normal);
  }
  if (dot(point.normal, point.face) < 0) point.normal = -point.normal;
  // A normal that faces away is turned until the ray just grazes it.
  constexpr float kGrazing = 2e-4f;
  if (const float nv = -dot(point.normal, direction); nv < kGrazing)
    point.normal = UnitOr(point.normal + direction * (nv - kGrazing), point.face);

  if (material.glass()) {
    point.glass = {material.transmission * (1 - point.material.metallic), material.ior,
                   !traits.solid ? GlassAlbedo::kSheet : front ? GlassAlbedo::kEntering : GlassAlbedo::kLeaving,
                   traits.glass_albedo.get()};
  }
  return point;
}

vec3 Glow(const Surface& surface, uint32_t triangle, vec2 weights) {
  const Material& material = surface.material;
  if (material.unlit != 0) return rays::MeshPoint(surface, triangle, weights).BaseColor(ReadBilinear);
  const TextureUse& use = material.textures[kEmissive];
  if (!use.texture) return ToVec3(material.emissive);
  return ToVec3(material.emissive) * vec3(rays::ReadTexture(use, rays::MeshPoint(surface, triangle, weights).Uv(use)));
}

}  // namespace farlight::trace
