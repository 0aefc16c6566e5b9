#pragma once

#include <array>
#include <string_view>

#include "renderer/core/image.h"

namespace farlight {

/// The kinds of image that a view can ask for. service.proto says what each means.
enum Output { kColor, kRadiance, kDepth, kLabel, kOutputCount };

struct OutputTraits {
  std::string_view name;
  PixelFormat pixel_format;  ///< As engines deliver it.
  std::string_view dtype;    ///< As users receive it, by NumPy's name.
  int channels;
};

inline constexpr std::array<OutputTraits, kOutputCount> kOutputTraits{{
    {"color", PixelFormat::kRgbx8, "uint8", 3},
    {"radiance", PixelFormat::kRgbx32f, "float32", 3},
    {"depth", PixelFormat::kR32f, "float32", 1},
    {"label", PixelFormat::kR32u, "uint32", 1},
}};

}  // namespace farlight
