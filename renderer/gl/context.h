#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "renderer/core/device_info.h"

namespace farlight::gl {

/// How many devices EGL lists. Throws Error if there is no EGL, or no device.
int CountDevices();

/// An OpenGL 4.5 core context with no display, current on the constructing thread for life.
/// Every other object in this namespace must be made, used and destroyed on that thread.
class Context {
 public:
  /// Throws Error if the device gives no such context.
  explicit Context(int device_index);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  DeviceInfo Describe() const;

 private:
  int index_;
  void* display_ = nullptr;
  void* context_ = nullptr;
};

/// What can be known of a device without a context: all but its renderer and version.
DeviceInfo Glance(int device_index);

std::string UuidText(const std::array<uint8_t, 16>& bytes);

/// Throws Error if a GL call has failed since the last check.
void CheckErrors();

}  // namespace farlight::gl
