#pragma once

#include <Eigen/Geometry>
#include <map>
#include <string>

#include "renderer/core/output.h"
#include "renderer/scene/description.h"

namespace farlight {

/// The moment that optical flow is measured to.
struct FlowTarget {
  std::map<std::string, Eigen::Isometry3d> poses;  ///< Of the nodes that move, in their parents.
  Eigen::Isometry3d world_from_camera = Eigen::Isometry3d::Identity();
  /// Of the objects that move inside. Their transforms include the object's scale.
  std::map<std::string, std::vector<Part>> parts;
};

/// All that decides a frame besides the snapshot.
struct View {
  Camera camera;
  Eigen::Isometry3d world_from_camera = Eigen::Isometry3d::Identity();
  Settings settings;
  Outputs outputs;
  FlowTarget flow;
  uint64_t noise_key = 0;  ///< Of the seed, the camera's name and the step's time.
};

}  // namespace farlight
