#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "renderer/codec/encode.h"
#include "renderer/scene/scene.h"
#include "renderer/scene/view.h"

namespace farlight {

/// A view as a client asks for it.
struct ViewRequest {
  std::string camera;  ///< Empty for every camera.
  std::vector<Encoding> encodings{Encoding()};
  /// Changes for this view alone. They may throw Error.
  std::function<void(Node& camera, Settings& settings)> adjust;
  std::map<std::string, Eigen::Isometry3d> flow_poses;
  std::optional<double> flow_time;
  bool own_camera = false;  ///< `adjust` starts from a new camera.
};

/// One frame to draw and encode.
struct Shot {
  std::string camera;
  View view;
  std::vector<Encoding> encodings;
};

/// Frames of one scene version.
struct Shoot {
  std::shared_ptr<const Snapshot> snapshot;
  double time = 0;
  std::vector<Shot> shots;
};

/// Resolves requests against the scene as an edit would leave it. Throws Error on an unknown
/// camera or too many pixels.
std::vector<Shot> PlanShots(const Scene::Edit& scene, const std::vector<ViewRequest>& requests,
                            double time);

}  // namespace farlight
