// Which lights matter to a view, and how much.
#pragma once

#include "renderer/raster/shadow_layout.h"

namespace farlight::raster {

/// With no more lights than this, none is listed.
inline constexpr size_t kFewLights = 16;

/// False if its range ends outside the view.
bool MayReach(const PlacedLight& placed, const Sight& sight);

/// Marks all lamps as listed, but for the few that give most to what lies between these depths, and
/// those that ask for a size of map.
void ListFainterLamps(const Sight& sight, std::pair<double, double> depths,
                      std::span<LightLayout> lights);

}  // namespace farlight::raster
