#pragma once

#include "farlight/v1/scene.pb.h"
#include "renderer/scene/camera.h"
#include "server/wire/asset_paths.h"

namespace farlight::wire {

/// As those of things.h.
void Apply(const v1::Camera& message, const SceneAssets& assets, Camera& camera);

}  // namespace farlight::wire
