#pragma once

#include <vector>

#include "renderer/shading/brdf.h"

namespace farlight::shading {

inline constexpr int kAlbedoTableWidth = kAlbedoLastColumn + 1;
inline constexpr int kAlbedoTableHeight = kAlbedoLastRow + 1;

/// Integrates the single lobe. Cosine runs from 0 to 1 along each row, and roughness down the rows.
std::vector<LobeAlbedo> TabulateAlbedo();

}  // namespace farlight::shading
