#pragma once

#include <array>

#include "renderer/rays/ray_scene.h"
#include "renderer/rays/texture_reader.h"

namespace farlight::rays {

/// A point on a triangle of a surface. Vectors are in the mesh's frame, and not of unit length.
class MeshPoint {
 public:
  MeshPoint(const Surface& surface, uint32_t triangle, vec2 weights)
      : surface_(surface),
        corners_{&surface.mesh->Corner(triangle, 0), &surface.mesh->Corner(triangle, 1),
                 &surface.mesh->Corner(triangle, 2)},
        weights_(weights) {}

  const Vertex& corner(int index) const { return *corners_[index]; }

  vec3 position() const {
    return Mix([](const Vertex& v) { return ToVec3(v.position); });
  }
  vec3 normal() const {
    return Mix([](const Vertex& v) { return ToVec3(v.normal); });
  }
  vec4 tangent() const {
    return Mix([](const Vertex& v) { return ToVec4(v.tangent); });
  }

  vec2 Uv(const TextureUse& use) const {
    const vec2 uv = use.sampling.uv_set == kProjectedUvs
                        ? ProjectedUv(surface_.material, position())
                        : Mix([&](const Vertex& v) { return UvOf(v, use); });
    const UvTransform& m = use.transform;
    return {m[0] * uv.x + m[1] * uv.y + m[2], m[3] * uv.x + m[4] * uv.y + m[5]};
  }

  /// The share of the unit square that the triangle covers in a texture.
  float UvArea(const TextureUse& use) const {
    const vec2 a = UvOf(corner(1), use) - UvOf(corner(0), use);
    const vec2 b = UvOf(corner(2), use) - UvOf(corner(0), use);
    const UvTransform& m = use.transform;
    return std::abs((a.x * b.y - a.y * b.x) * (m[0] * m[4] - m[1] * m[3])) / 2;
  }

  /// With opacity. `read(use, uv)` reads a texture.
  template <typename Read>
  vec4 BaseColor(const Read& read) const {
    const Material& material = surface_.material;
    vec4 color(ToVec3(material.base_color), material.opacity);
    if (surface_.mesh->has_colors)
      color *= Mix([](const Vertex& v) { return ToVec4(v.color); }) / 65535.0f;
    if (const TextureUse& use = material.textures[kBaseColor]; use.texture)
      color *= read(use, Uv(use));
    return color;
  }

  /// 0 in a hole, and 1 on the rest of a surface that is not blended.
  float Opacity() const {
    const Material& material = surface_.material;
    if (material.alpha_mode == AlphaMode::kOpaque) return 1;
    const float alpha =
        BaseColor([](const TextureUse& use, vec2 uv) { return ReadTexture(use, uv); }).w;
    return alpha < material.hole_cutoff() ? 0 : material.alpha_mode == AlphaMode::kMask ? 1 : alpha;
  }

 private:
  template <typename T>
  static vec4 ToVec4(const std::array<T, 4>& v) {
    return {v[0], v[1], v[2], v[3]};
  }

  vec2 UvOf(const Vertex& vertex, const TextureUse& use) const {
    const auto [u, v] = use.sampling.uv_set == 0 ? vertex.uv0 : vertex.uv1;
    return {u * surface_.material.uv_scale[0], v * surface_.material.uv_scale[1]};
  }

  template <typename Get>
  std::invoke_result_t<Get, const Vertex&> Mix(const Get& get) const {
    const auto first = get(corner(0));
    return first + (get(corner(1)) - first) * weights_.x + (get(corner(2)) - first) * weights_.y;
  }

  const Surface& surface_;
  std::array<const Vertex*, 3> corners_;
  vec2 weights_;
};

}  // namespace farlight::rays
