#pragma once

#include <string>

#include "renderer/core/output.h"

namespace farlight {

/// Writes 32-bit samples, uncompressed, as the channel Y, or as R, G and B.
std::string EncodeExr(const Image& image, const OutputTraits& traits);

}  // namespace farlight
