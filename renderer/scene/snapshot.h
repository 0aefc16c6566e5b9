#pragma once

#include <Eigen/Geometry>
#include <memory>
#include <optional>
#include <vector>

#include "renderer/scene/description.h"

namespace farlight {

/// One part of one visible object, with its final material.
struct Surface {
  std::shared_ptr<const Mesh> mesh;
  Material material;
  Eigen::Affine3d node_from_mesh;
  uint32_t node = 0;  ///< Index into Snapshot::nodes.
  uint32_t label = 0;
};

struct Lamp {
  Light light;
  uint32_t node = 0;
};

/// All of a scene that poses do not change, in order of name. Snapshots that differ only in poses
/// share one, so an engine can key its own preparation on it.
struct Contents {
  std::vector<Surface> surfaces;
  std::vector<Lamp> lamps;
};

struct NodeState {
  Eigen::Isometry3d world_from_node;
  /// Moved lately, so it will probably move again. It may steer caching but never a pixel.
  bool restless = false;
};

/// One version of a scene. Immutable, so any thread may read it while the scene moves on.
struct Snapshot {
  uint64_t scene = 0;  ///< The same for all versions of a scene. It too may steer only caching.
  uint64_t version = 0;
  std::shared_ptr<const Contents> contents;
  std::vector<NodeState> nodes;
  std::optional<Environment> environment;
};

}  // namespace farlight
