// Decoders for untrusted images. Call them only in the import process.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "renderer/core/image.h"

namespace farlight {

/// Four bytes a pixel, top row first.
struct Bitmap {
  Extent size;
  std::vector<uint32_t> pixels;
  bool rgbe = false;  ///< Radiance's shared exponent in place of alpha.
};

/// Decodes PNG, JPEG, WebP, TGA or Radiance HDR, known by the first bytes. Refuses a file that is
/// cut short.
Bitmap DecodeImage(std::string_view bytes);

}  // namespace farlight
