#pragma once

#include "renderer/scene/description.h"

namespace farlight {

/// A floor and a dome that show the sky box, as it was seen from the ground's height.
/// @pre The environment has a map and a ground.
std::shared_ptr<const Part> MakeGround(const Environment& environment);

}  // namespace farlight
