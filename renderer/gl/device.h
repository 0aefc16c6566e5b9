#pragma once

#include <memory>
#include <string>

namespace farlight::gl {

/// An OpenGL 4.5 core context with no display, current on the constructing thread for life.
/// Every other object in this namespace must be made, used and destroyed on that thread.
class Device {
 public:
  /// Takes the first GPU that works, or else Mesa's llvmpipe. Throws Error if there is neither.
  Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  const std::string& renderer() const { return renderer_; }
  const std::string& version() const { return version_; }
  bool gpu() const { return gpu_; }

 private:
  void* display_ = nullptr;
  void* context_ = nullptr;
  std::string renderer_;
  std::string version_;
  bool gpu_ = false;
};

/// Throws Error if a GL call has failed since the last check.
void CheckErrors();

}  // namespace farlight::gl
