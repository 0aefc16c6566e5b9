#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "renderer/scene/camera.h"

namespace farlight {

struct Calibration {
  std::optional<Extent> size;
  Intrinsics intrinsics;
  bool fisheye = false;
  std::vector<double> distortion;
};

/// Reads the YAML of a ROS calibration file, of an echoed ROS 1 or ROS 2 camera_info, or of
/// OpenCV's FileStorage. It describes the raw image, not the rectified one. The numbers are finite,
/// but their ranges are not checked.
Calibration ReadCalibration(std::string_view text);

}  // namespace farlight
