#include "renderer/trace/paint.h"

#include "renderer/rays/mesh_point.h"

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

vec3 Glow(const Surface& surface, uint32_t triangle, vec2 weights) {
  const Material& material = surface.material;
  if (material.unlit != 0) return ReadPaint(surface, triangle, weights, nullptr).color;
  const TextureUse& use = material.textures[kEmissive];
  if (!use.texture) return ToVec3(material.emissive);
  return ToVec3(material.emissive) *
         vec3(rays::ReadTexture(use, rays::MeshPoint(surface, triangle, weights).Uv(use)));
}

}  // namespace farlight::trace
