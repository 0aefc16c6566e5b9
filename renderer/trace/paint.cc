#include "renderer/trace/paint.h"

#include <cstring>

#include "renderer/rays/mesh_point.h"
#include "renderer/shading/finish.h"

namespace farlight::trace {

namespace {
constexpr float kSharpRoughness = 0.3f;
}  // namespace

[[gnu::flatten]] PaintOf<One> ReadPaint(const Surface& surface, uint32_t triangle, vec2 weights,
                                        const vec2* jitter) {
  const Material& material = surface.material;
  const rays::MeshPoint point(surface, triangle, weights);
  const auto read = [&](const TextureUse& use, vec2 uv) {
    return jitter != nullptr ? rays::PickTexel(use, uv, *jitter) : rays::ReadTexture(use, uv);
  };
  PaintOf<One> paint{point.BaseColor(read), material.metallic, material.roughness, {0, 0, 1}};
  if (const TextureUse& use = material.textures[kMetallicRoughness]; use.texture) {
    const vec4 finish = read(use, point.Uv(use));
    paint.metallic *= finish.z;
    paint.roughness *= finish.y;
  }
  if (const TextureUse& use = material.textures[kNormal]; use.texture) {
    // A mix of the texels' normals would blur a sharp reflection.
    const vec4 texel = paint.roughness < kSharpRoughness ? rays::ReadTexture(use, point.Uv(use))
                                                         : read(use, point.Uv(use));
    paint.bump = (vec3(texel) * 2.0f - 1.0f) * vec3(vec2(material.normal_scale), 1);
  }
  return paint;
}

PackedFinish ReadFinish(const rays::RayScene& scene, const rays::Hit& hit, const SeenPaint& seen) {
  const Surface& surface = scene.surface(hit.surface);
  const Material& material = surface.material;
  const rays::MeshPoint point(surface, hit.triangle, hit.weights);
  auto each = std::bit_cast<std::array<vec4, kTextureSlots - kCoreSlots>>(shading::BlankTexels());
  for (size_t i = 0; i < each.size(); ++i) {
    if (const TextureUse& use = material.textures[kCoreSlots + i]; use.texture)
      each[i] = rays::ReadTexture(use, point.Uv(use));
  }
  const auto texels = std::bit_cast<shading::LayerTexels>(each);
  const shading::LayerFactors factors = material.layer_factors();
  const rays::RayScene::Placement& placement = scene.placement(hit.surface);
  const vec3 normal = normalize(point.normal() * inverse(placement.linear));
  const vec3 tangent = normalize(placement.linear * vec3(point.tangent()));
  const float handedness = point.corner(0).tangent[3] * (placement.mirrored ? -1.0f : 1.0f);
  const float side = dot(normal, seen.face) < 0 ? -1 : 1;
  const shading::Finish finish =
      FinishOf(factors, texels,
               {seen.color, 0, BaseRoughness(factors, texels, seen.roughness), material.specular},
               {tangent * side, cross(normal, tangent) * (handedness * side), normal * side,
                seen.normal, seen.v});
  PackedFinish packed{};
  static_assert(sizeof(finish) <= sizeof(packed));
  std::memcpy(&packed, &finish, sizeof(finish));
  return packed;
}

float ReadTransmission(const Surface& surface, uint32_t triangle, vec2 weights) {
  const TextureUse& use = surface.material.textures[kTransmission];
  return use.texture ? rays::ReadTexture(use, rays::MeshPoint(surface, triangle, weights).Uv(use)).x
                     : 1;
}

vec3 Glow(const Surface& surface, uint32_t triangle, vec2 weights) {
  const Material& material = surface.material;
  if (material.unlit != 0) return ReadPaint(surface, triangle, weights, nullptr).color;
  const TextureUse& use = material.textures[kEmissive];
  if (!use.texture) return ToVec3(material.emissive);
  return ToVec3(material.emissive) *
         vec3(rays::ReadTexture(use, rays::MeshPoint(surface, triangle, weights).Uv(use)));
}

}  // namespace farlight::trace
