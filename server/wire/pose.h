#pragma once

#include <Eigen/Geometry>
#include <string>
#include <utility>
#include <vector>

#include "farlight/v1/scene.pb.h"

namespace farlight::wire {

/// Errors start with the field's name.
Eigen::Isometry3d ReadPose(const v1::Pose& pose);

using NamedPoses = std::vector<std::pair<std::string, Eigen::Isometry3d>>;
NamedPoses ReadPoses(const google::protobuf::Map<std::string, v1::Pose>& poses,
                     std::string_view field = "poses");

void WritePose(const Eigen::Isometry3d& transform, v1::Pose& pose);

}  // namespace farlight::wire
