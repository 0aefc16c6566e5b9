// Lights from latitude-longitude maps.
#pragma once

#include <optional>

#include "renderer/import/probe.h"

namespace farlight {

/// Takes out the brightest source, if it is a sun: under 0.01 sr, with over a quarter of the light.
std::optional<SkySource> TakeSun(Radiances& sky);

/// The few regions that are bright enough to cast a shadow that shows.
std::vector<SkySource> FindSources(Radiances sky);

/// The light that a matte ball shows and a clipped `sky` lacks. The ball fills its square image,
/// and is seen along +x in the same units. Throws Error if it shows none.
SkySource RecoverSun(const Radiances& sky, const Radiances& ball, float albedo);

}  // namespace farlight
