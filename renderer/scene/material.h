#pragma once

#include <Eigen/Core>
#include <array>
#include <memory>
#include <optional>

#include "renderer/scene/texture.h"
#include "renderer/shading/layer_factors.h"

namespace farlight {

enum class AlphaMode : uint32_t { kOpaque, kMask, kBlend };

enum class Wrap : uint8_t { kRepeat, kClamp, kMirror };

/// The set of coordinates that Material::projector gives.
inline constexpr uint8_t kProjectedUvs = 2;

/// How a material reads one of its textures.
struct Sampling {
  Wrap wrap_u = Wrap::kRepeat;
  Wrap wrap_v = Wrap::kRepeat;
  bool nearest = false;  ///< Magnified texels stay square.
  uint8_t uv_set = 0;    ///< 0, 1 or kProjectedUvs.

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated body.
  auto operator<=>(const Sampling&) const = default;
};

/// Takes (u, v, 1) to new coordinates, row by row.
using UvTransform = std::array<float, 6>;
inline constexpr UvTransform kUnmoved{1, 0, 0, 0, 1, 0};

struct TextureUse {
  std::shared_ptr<const Texture> texture;  ///< Null for none.
  Sampling sampling;
  UvTransform transform = kUnmoved;
};

/// Those from kSpecular on are in the order of shading::LayerTexels.
enum TextureSlot {
  kBaseColor,
  kMetallicRoughness,
  kNormal,
  kOcclusion,
  kEmissive,
  kCoreSlots,
  kSpecular = kCoreSlots,
  kSpecularColor,
  kTransmission,
  kCoat,
  kCoatRoughness,
  kCoatNormal,
  kSheenColor,
  kSheenRoughness,
  kAnisotropy,
  kIridescence,
  kFilmThickness,
  kTextureSlots
};

/// Those that are read for their alpha often share an image with a colour.
constexpr TexelFormat FormatFor(TextureSlot slot) {
  return slot == kBaseColor || slot == kEmissive || slot == kSpecular || slot == kSpecularColor ||
                 slot == kSheenColor || slot == kSheenRoughness
             ? TexelFormat::kSrgb8
             : TexelFormat::kLinear8;
}

/// The numbers that only a glTF file gives, as its extensions define them.
struct ExtensionFactors {
  std::array<float, 3> specular_color{1, 1, 1};
  float glossy = 0;  ///< 1 for specular-glossiness.
  std::array<float, 3> sheen{};
  float sheen_roughness = 0;
  float anisotropy = 0;
  float grain_rad = 0;
  float iridescence = 0;
  float film_ior = 1.3f;
  std::array<float, 2> film_nm{100, 400};
  float coat = 0;
  float coat_roughness = 0;
  float coat_normal_scale = 1;
};

struct PhongFactors {
  std::array<float, 3> ambient{-1, -1, -1};  ///< Negative: as `diffuse`.
  std::array<float, 3> diffuse{-1, -1, -1};  ///< Negative: the base colour.
  std::array<float, 3> specular{};
  float shininess = 32;
};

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
  ExtensionFactors extended;
  PhongFactors phong;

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
  /// Rows that take a point of the mesh to what shading::Stereographic projects.
  std::array<std::array<float, 4>, 3> projector{};

  /// Whether it needs more than shading/brdf.h, apart from being glass.
  bool layered() const;
  shading::LayerFactors layer_factors() const;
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
  std::optional<PhongFactors> phong;
  std::optional<bool> unlit;
  std::optional<bool> double_sided;
  std::array<std::optional<std::shared_ptr<const Texture>>, kCoreSlots> textures;
};

/// A shadow catcher's base colour, until the plate gives it a better one.
inline constexpr float kCatcherGrey = 0.18f;

/// A `solid` that is blended shows its front only, so that its opacity is that of the whole.
Material Overridden(Material material, const MaterialOverride& given, bool solid);

}  // namespace farlight
