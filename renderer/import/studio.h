#pragma once

#include <memory>

#include "renderer/scene/texture.h"

namespace farlight {

/// A grey room with a key, a fill and a top lamp, for what faces -y. From there the backdrop is
/// plain, and about as bright as a mid-grey object.
std::shared_ptr<const EnvironmentMap> StudioEnvironment();

}  // namespace farlight
