#pragma once

#include <Eigen/Core>
#include <array>
#include <memory>
#include <optional>

#include "renderer/scene/texture.h"

namespace farlight {

enum class AlphaMode : uint32_t { kOpaque, kMask, kBlend };

enum class Wrap : uint8_t { kRepeat, kClamp, kMirror };

/// How a material reads one of its textures.
struct Sampling {
  Wrap wrap_u = Wrap::kRepeat;
  Wrap wrap_v = Wrap::kRepeat;
  bool nearest = false;  ///< Magnified texels stay square.
  uint8_t uv_set = 0;    ///< 0 or 1.

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated body.
  auto operator<=>(const Sampling&) const = default;
};

struct TextureUse {
  std::shared_ptr<const Texture> texture;  ///< Null for none.
  Sampling sampling;
};

enum TextureSlot { kBaseColor, kMetallicRoughness, kNormal, kOcclusion, kEmissive, kTextureSlots };

constexpr TexelFormat FormatFor(TextureSlot slot) {
  return slot == kBaseColor || slot == kEmissive ? TexelFormat::kSrgb8 : TexelFormat::kLinear8;
}

/// The plain numbers of a material; scene.proto gives their meaning.
struct MaterialFactors {
  std::array<float, 3> base_color{1, 1, 1};
  float opacity = 1;
  float metallic = 0;
  float roughness = 0.5f;
  float specular = 1;
  float transmission = 0;
  float ior = 1.5f;
  std::array<float, 3> attenuation_color{1, 1, 1};
  float attenuation_distance = 1;
  std::array<float, 3> emissive{};
  float normal_scale = 1;
  float occlusion_strength = 1;
  std::array<float, 2> uv_scale{1, 1};
  float alpha_cutoff = 0.5f;
  AlphaMode alpha_mode = AlphaMode::kOpaque;
  uint32_t unlit = 0;
  uint32_t double_sided = 1;
  uint32_t thin = 0;  ///< Glass is a sheet, even on a closed mesh.

  bool glass() const { return transmission > 0 && unlit == 0; }
  /// Whether light can pass elsewhere than through holes.
  bool transparent() const { return alpha_mode == AlphaMode::kBlend || glass(); }
  /// Whether it stops all light, everywhere.
  bool plain() const { return alpha_mode == AlphaMode::kOpaque && !glass(); }
  /// Where opacity is under this there is a hole, in every output and in shadows.
  float hole_cutoff() const {
    return alpha_mode == AlphaMode::kMask    ? alpha_cutoff
           : alpha_mode == AlphaMode::kBlend ? 0.5f / 255
                                             : 0;
  }
};

struct Material : MaterialFactors {
  std::array<TextureUse, kTextureSlots> textures;
};

/// The fields of an object's `material` that were given.
struct MaterialOverride {
  std::optional<std::array<float, 3>> base_color;
  std::optional<float> opacity;
  std::optional<float> metallic;
  std::optional<float> roughness;
  std::optional<float> specular;
  std::optional<float> transmission;
  std::optional<float> ior;
  std::optional<std::array<float, 3>> attenuation_color;
  std::optional<float> attenuation_distance;
  std::optional<std::array<float, 3>> emissive;
  std::optional<std::array<float, 2>> uv_scale;
  std::optional<float> alpha_cutoff;
  std::optional<AlphaMode> alpha_mode;
  std::optional<bool> unlit;
  std::optional<bool> double_sided;
  std::array<std::optional<std::shared_ptr<const Texture>>, kTextureSlots> textures;
};

/// A `solid` that is blended shows its front only, so that its opacity is that of the whole.
Material Overridden(Material material, const MaterialOverride& given, bool solid);

}  // namespace farlight
