#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "renderer/core/image.h"
#include "renderer/scene/mesh.h"

namespace farlight {

/// Levels from full size down to one texel.
inline int MipCount(Extent size) {
  return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(size.width, size.height))));
}

inline Extent MipExtent(Extent size, int level) {
  return {std::max(size.width >> level, 1), std::max(size.height >> level, 1)};
}

enum class TexelFormat : uint32_t {
  kLinear8,  ///< RGBA.
  kSrgb8,    ///< sRGB colour and linear alpha.
  kRgb9e5,   ///< Three 9-bit mantissas and a shared exponent.
};

/// An immutable image with all its mip levels, largest first and top row first.
struct Texture {
  uint64_t key = 0;  ///< Follows from the contents.
  Extent size;
  TexelFormat format = TexelFormat::kLinear8;
  std::span<const uint32_t> texels;
  std::shared_ptr<const Storage> storage;
  bool translucent = false;  ///< Its alpha is partial over some area, and not only along edges.
};

/// A part of an environment, as a directional light.
struct SkySource {
  std::array<float, 3> direction{};  ///< Toward it.
  std::array<float, 3> lux{};
  float half_angle = 0;
};

/// An immutable environment, ready to light with.
struct EnvironmentMap {
  std::shared_ptr<const Texture> sky;  ///< Latitude-longitude, divided by `sky_scale`.
  float sky_scale = 1;
  std::span<const float> prefiltered;  ///< RGBA, laid out as shading/prefiltered.h says.
  std::shared_ptr<const Storage> storage;
  std::optional<SkySource> sun;    ///< Its light is in `sky`, but not in `prefiltered`.
  std::vector<SkySource> sources;  ///< Other bright parts, whose light is in both.
  Attachment sampling;
};

}  // namespace farlight
