// Drake posts its whole scene for each image, and only the nodes' matrices change. Those are
// lifted out, and what is left is imported once.
#pragma once

#include <string_view>

#include "renderer/core/recent_cache.h"
#include "server/service/backend.h"

namespace farlight::drake {

struct PostedScene {
  std::vector<Part> parts;  ///< Placed in the world.
  /// Drake leaves it out when it has only glTF meshes to send.
  std::optional<Eigen::Isometry3d> world_from_camera;
};

/// Thread-safe.
class SceneReader {
 public:
  /// Throws Error.
  PostedScene Read(std::string_view gltf, const Backend& backend);

 private:
  RecentCache<std::shared_ptr<const Model>> models_{1 << 30};  // By the bytes that were posted.
};

}  // namespace farlight::drake
