#pragma once

#include "farlight/v1/scene.pb.h"
#include "renderer/scene/camera.h"
#include "server/wire/asset_paths.h"

namespace farlight::wire {

/// As those of things.h.
void Apply(const v1::Camera& message, const SceneAssets& assets, Camera& camera);

void WriteIntrinsics(const Intrinsics& k, v1::Intrinsics& message);
void WriteDistortion(const Camera& camera, v1::Distortion& message);

}  // namespace farlight::wire
