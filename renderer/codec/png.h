#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "renderer/core/image.h"

namespace farlight {

enum class PngLayout { kRgb8, kRgba8, kGrey16 };

/// Writes a PNG with the Up filter and ISA-L's deflate, which is many times faster than zlib's.
/// `fill_row(y, row)` supplies each row, with 16-bit samples big-endian.
std::string EncodePng(Extent size, PngLayout layout,
                      const std::function<void(size_t, uint8_t*)>& fill_row);

}  // namespace farlight
