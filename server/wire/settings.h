#pragma once

#include "farlight/v1/scene.pb.h"
#include "renderer/scene/description.h"

namespace farlight::wire {

/// As the functions of things.h do.
void Apply(const v1::Settings& message, Settings& settings);

}  // namespace farlight::wire
