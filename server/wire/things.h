// Each function checks the fields that a message gives and writes them over a thing. Adding is
// that on a thing with default values. Errors start with the field's name.
#pragma once

#include "farlight/v1/scene.pb.h"
#include "renderer/scene/description.h"
#include "server/wire/asset_paths.h"

namespace farlight::wire {

void Apply(const v1::Object& message, const SceneAssets& assets, Object& object);
void Apply(const v1::Environment& message, const SceneAssets& assets, Environment& environment);

void ApplyPose(const v1::Pose& pose, Node& node);

/// The pose and the parent, which objects, lights and cameras all have.
template <typename Message>
void ApplyPlacement(const Message& message, Node& node) {
  if (message.has_pose()) ApplyPose(message.pose(), node);
  if (!message.has_parent()) return;
  node.parent = message.parent();
  node.mount.clear();
}

}  // namespace farlight::wire
