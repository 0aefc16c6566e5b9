// Whole scenes and edits, written into a staged edit. Errors start with the field's place.
#pragma once

#include "farlight/v1/service.pb.h"
#include "renderer/scene/scene.h"
#include "server/wire/asset_paths.h"

namespace farlight::wire {

void AddScene(const v1::Scene& scene, const SceneAssets& assets, Scene::Edit& edit);
void ApplyEdit(const v1::Edit& message, const SceneAssets& assets, Scene::Edit& edit);

}  // namespace farlight::wire
