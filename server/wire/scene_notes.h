// A scene holds meshes and colours, not the paths, shapes and kelvins that gave them. A session's
// notes keep those, so that its scene can be shown and saved in the user's own terms.
#pragma once

#include <any>

#include "renderer/scene/scene.h"
#include "server/wire/recorder.h"

namespace farlight::wire {

/// What to do to the notes once the edit is made. Empty if it only moves things.
std::function<void(std::any&)> Amendment(const v1::Edit& edit, const OfferedFiles& files);
std::function<void(std::any&)> Amendment(const v1::Scene& scene, const OfferedFiles& files);

struct NotedScene {
  v1::Scene scene;
  KeptFiles assets;
};

/// The scene as it is now. With `only_object`, the other objects and all meshes are left out.
NotedScene ReadNotes(const std::any& notes, const Scene::Edit& live,
                     const std::optional<std::string>& only_object = {});

}  // namespace farlight::wire
