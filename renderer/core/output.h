#pragma once

#include <array>
#include <bitset>
#include <string_view>

#include "renderer/core/image.h"

namespace farlight {

/// What a view can ask for. service.proto says what each means.
enum Output {
  kColor,
  kRadiance,
  kDepth,
  kLabel,
  kInstance,
  kNormals,
  kAlbedo,
  kFlow,
  kIrradiance,
  kFalseColor,
  kRgba,
  kNames,
  kObjects,
  kCameraReport,
  kOutputCount
};

using Outputs = std::bitset<kOutputCount>;

struct OutputTraits {
  std::string_view name;
  std::string_view formats;  ///< The default is first.
  std::string_view dtype;    ///< As users receive it, by NumPy's name. Empty for JSON.
  int channels;
};

inline constexpr std::array<OutputTraits, kOutputCount> kOutputTraits{{
    {"color", "raw, npy, png, jpg, tiff", "uint8", 3},
    {"radiance", "raw, npy, tiff, exr", "float32", 3},
    {"depth", "raw, npy, png, tiff, exr", "float32", 1},
    {"label", "raw, npy, png, tiff, exr", "uint32", 1},
    {"instance", "raw, npy, png, tiff, exr", "uint32", 1},
    {"normal", "raw, npy, png, tiff, exr", "float32", 3},
    {"albedo", "raw, npy, png, tiff, exr", "float32", 3},
    {"flow", "raw, npy, tiff, exr", "float32", 2},
    {"irradiance", "raw, npy, tiff, exr", "float32", 3},
    {"false_color", "raw, npy, png, jpg, tiff", "uint8", 3},
    {"rgba", "raw, npy, png, tiff", "uint8", 4},
    {"names", "json"},
    {"objects", "json"},
    {"camera", "json"},
}};

}  // namespace farlight
