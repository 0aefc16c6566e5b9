#pragma once

#include <string>

#include "renderer/core/output.h"

namespace farlight {

/// Writes packed samples, uncompressed.
std::string EncodeTiff(Extent size, const OutputTraits& traits, std::string samples);

}  // namespace farlight
