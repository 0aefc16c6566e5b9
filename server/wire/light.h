#pragma once

#include "server/wire/asset_paths.h"

namespace farlight::wire {

/// As those of things.h.
void Apply(const v1::Light& message, const SceneAssets& assets, Light& light);

}  // namespace farlight::wire
