#pragma once

#include "renderer/import/probe.h"

namespace farlight {

enum class Placement { kMeans, kPenrose };

/// At most `count` lights that stand for the whole of a latitude-longitude map.
std::vector<SkySource> Constellation(const Radiances& sky, int count, Placement placement);

}  // namespace farlight
