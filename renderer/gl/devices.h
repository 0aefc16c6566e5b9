// Which devices there are, and which of them to draw on.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "renderer/core/device_info.h"

namespace farlight::gl {

/// What the user asked for.
struct DeviceChoice {
  std::vector<std::string> devices;  ///< Indices or UUIDs. They overrule CUDA_VISIBLE_DEVICES.
  bool require_gpu = false;
};

/// What the choice depends on besides. Tests make up their own.
struct Machine {
  /// GPUs first. Each may still lack its renderer, its fault and even its UUID.
  std::vector<DeviceInfo> devices;
  /// Opens a device for a moment, to learn the rest.
  std::function<DeviceInfo(const DeviceInfo&)> examine;
  std::optional<std::string> cuda_visible_devices;
  /// The UUIDs of the GPUs that CUDA lets this process see; nothing if it has no CUDA driver.
  std::function<std::optional<std::vector<std::string>>()> ask_cuda;
};

/// Throws Error if there is no EGL, or no device.
Machine ThisMachine();

/// By default every usable GPU, or else the first software device. Throws Error, with the list of
/// devices, if the choice cannot be met. It opens no GPU that it can rule out unopened.
std::vector<DeviceInfo> ChooseDevices(const Machine& machine, const DeviceChoice& choice);

/// Such as "0: GPU, NVIDIA H100, UUID 1234...".
std::string Describe(const DeviceInfo& device);

}  // namespace farlight::gl
