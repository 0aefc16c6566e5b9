#pragma once

#include "renderer/import/image_decoder.h"

namespace farlight {

/// Reads RGB, grey or luminance and chroma, from the first part and level.
Bitmap DecodeExr(std::string_view bytes);

}  // namespace farlight
