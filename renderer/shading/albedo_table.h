#pragma once

#include <vector>

#include "renderer/shading/brdf.h"

namespace farlight::shading {

inline constexpr int kAlbedoTableWidth = static_cast<int>(kAlbedoTableSteps.x) + 1;
inline constexpr int kAlbedoTableHeight = static_cast<int>(kAlbedoTableSteps.y) + 1;

/// Integrates the single lobe. Cosine runs from 0 to 1 along each row, and roughness down the rows.
std::vector<LobeAlbedo> TabulateAlbedo();

}  // namespace farlight::shading
