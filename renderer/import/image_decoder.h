// Decoders for untrusted images. Call them only in the import process.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "renderer/core/image.h"
#include "renderer/scene/texels.h"

namespace farlight {

/// Top row first.
struct Bitmap {
  Extent size;
  std::vector<uint32_t> pixels;        ///< RGBA.
  bool rgbe = false;                   ///< Radiance's shared exponent in place of alpha.
  std::vector<Eigen::Array4f> floats;  ///< In place of `pixels`. Finite and not negative.

  bool linear() const { return rgbe || !floats.empty(); }
  /// @pre It is linear.
  Eigen::Array4f LinearAt(size_t i) const {
    return rgbe ? (LoadRgbe(pixels[i]) + Eigen::Array4f(0, 0, 0, 1)).eval() : floats[i];
  }
};

/// Throws Error unless an image may have this size.
Extent CheckedExtent(int64_t width, int64_t height);

/// Decodes PNG, JPEG, WebP, TGA, Radiance HDR or EXR, known by the first bytes. Refuses a file that
/// is cut short.
Bitmap DecodeImage(std::string_view bytes);

}  // namespace farlight
