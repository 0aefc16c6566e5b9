#pragma once

#include <string>

namespace farlight {

/// Something that can run OpenGL.
struct DeviceInfo {
  int index = 0;     ///< In EGL's list, with GPUs first. It is not CUDA's number.
  std::string uuid;  ///< 32 hexadecimal digits with hyphens, or empty if the driver gives none.
  std::string renderer;
  std::string api_version;
  bool gpu = false;
  std::string fault;  ///< Why it cannot be used, if it cannot.
};

}  // namespace farlight
