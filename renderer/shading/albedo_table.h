#pragma once

#include <vector>

#include "renderer/shading/brdf.h"

namespace farlight::shading {

inline constexpr int kAlbedoTableSize = 64;

/// Integrates the single lobe. With last = kAlbedoTableSize - 1, the entry at row y and column x
/// is for a roughness of y / last and a cosine of x / last.
std::vector<LobeAlbedo> TabulateAlbedo();

}  // namespace farlight::shading
