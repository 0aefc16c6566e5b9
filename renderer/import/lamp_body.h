#pragma once

#include "renderer/scene/model.h"

namespace farlight {

/// An unlit shape with a light's outline and radiance. Null if the light has no size.
std::shared_ptr<const Model> MakeLampBody(const Light& light);

}  // namespace farlight
