#pragma once

#include <span>

#include "renderer/import/probe.h"

namespace farlight {

struct Exposure {
  Radiances image;  ///< From 0 to 1.
  double seconds = 1;
};

/// Merges aligned photographs into one image, in units that clip at an exposure of one second.
/// @pre They are of one size, and there is one.
Radiances MergeBracket(std::span<const Exposure> exposures);

}  // namespace farlight
