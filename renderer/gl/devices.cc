#include "renderer/gl/devices.h"

#include <dlfcn.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <future>
#include <sstream>

#include "renderer/core/error.h"
#include "renderer/core/text.h"
#include "renderer/gl/context.h"

namespace farlight::gl {
namespace {

// EGL and CUDA number GPUs differently, so only CUDA can say what its numbers mean.
std::optional<std::vector<std::string>> AskCuda() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  if (library == nullptr) return std::nullopt;
  const auto call = [&](const char* name, auto... arguments) {
    const auto function = reinterpret_cast<int (*)(decltype(arguments)...)>(dlsym(library, name));
    return function != nullptr && function(arguments...) == 0;
  };
  std::vector<std::string> uuids;
  int count = 0;
  if (!call("cuInit", 0U) || !call("cuDeviceGetCount", &count)) return uuids;
  for (int i = 0; i < count; ++i) {
    int device = 0;
    std::array<uint8_t, 16> uuid{};
    if (call("cuDeviceGet", &device, i) && call("cuDeviceGetUuid", &uuid, device))
      uuids.push_back(UuidText(uuid));
  }
  return uuids;
}

// On a thread of its own, as a context would replace the caller's.
DeviceInfo Examine(const DeviceInfo& device) {
  try {
    return std::async(std::launch::async, [&] { return Context(device.index).Describe(); }).get();
  } catch (const Error& error) {
    DeviceInfo failed = device;
    failed.fault = error.what();
    return failed;
  }
}

class Chooser {
 public:
  explicit Chooser(const Machine& machine) : machine_(machine), devices_(machine.devices) {}

  template <typename... Arguments>
  [[noreturn]] void Refuse(ErrorCode code, fmt::format_string<Arguments...> format,
                           Arguments&&... arguments) {
    std::vector<std::string> lines;
    lines.reserve(devices_.size());
    for (DeviceInfo& device : devices_) lines.push_back(Describe(Examined(device)));
    Fail(code, "{}. The devices are {}", fmt::format(format, std::forward<Arguments>(arguments)...),
         fmt::join(lines, "; "));
  }

  // An index, or a UUID or the start of one, with or without NVIDIA's "GPU-".
  const DeviceInfo& Named(const std::string& name, std::string_view place) {
    std::string uuid = Lowercase(name);
    const bool index = uuid.size() < 8 && uuid.find_first_not_of("0123456789") == std::string::npos;
    if (uuid.starts_with("gpu-")) uuid.erase(0, 4);
    std::vector<DeviceInfo*> matches;
    for (DeviceInfo& device : devices_) {
      const bool match =
          index ? name == std::to_string(device.index)
                : (device.uuid.empty() ? Examined(device) : device).uuid.starts_with(uuid);
      if (match && !uuid.empty()) matches.push_back(&device);
    }
    if (matches.size() != 1) {
      Refuse(ErrorCode::kInvalidArgument, "{}: {} names {} device", place, Quoted(name),
             matches.empty() ? "no" : "more than one");
    }
    const DeviceInfo& device = Examined(*matches[0]);
    if (!device.fault.empty())
      Refuse(ErrorCode::kUnavailable, "{}: {} cannot be used", place, Quoted(name));
    return device;
  }

  // Nothing if the variable does not apply.
  std::optional<std::vector<std::string>> VisibleToCuda() {
    if (!machine_.cuda_visible_devices) return std::nullopt;
    std::vector<std::string> names;
    std::istringstream list(*machine_.cuda_visible_devices);
    // As for CUDA, a negative number ends the list.
    for (std::string name; std::getline(list >> std::ws, name, ',') && !name.starts_with('-') &&
                           name != "NoDevFiles";)
      names.push_back(name);
    const auto is_uuid = [](const std::string& name) { return name.starts_with("GPU-"); };
    if (std::all_of(names.begin(), names.end(), is_uuid)) return names;
    if (auto uuids = machine_.ask_cuda()) return uuids;
    if (std::none_of(devices_.begin(), devices_.end(), [&](DeviceInfo& device) {
          return device.gpu && Examined(device).api_version.contains("NVIDIA");
        }))
      return std::nullopt;
    Refuse(ErrorCode::kUnavailable,
           "CUDA_VISIBLE_DEVICES is {}, but without libcuda.so.1 there is no telling which GPUs "
           "those are; give UUIDs, or --device",
           Quoted(*machine_.cuda_visible_devices));
  }

  std::vector<DeviceInfo> Usable(bool gpus) {
    std::vector<DeviceInfo> usable;
    for (DeviceInfo& device : devices_) {
      if (device.gpu != gpus || Examined(device).gpu != gpus) continue;
      // Two drivers may offer the same card.
      const bool known = !device.uuid.empty() &&
                         std::any_of(usable.begin(), usable.end(), [&](const DeviceInfo& other) {
                           return other.uuid == device.uuid;
                         });
      if (!device.fault.empty()) spdlog::warn("skipping device {}", Describe(device));
      if (device.fault.empty() && !known) usable.push_back(device);
    }
    return usable;
  }

 private:
  const DeviceInfo& Examined(DeviceInfo& device) {
    if (device.renderer.empty() && device.fault.empty()) device = machine_.examine(device);
    return device;
  }

  const Machine& machine_;
  std::vector<DeviceInfo> devices_;
};

}  // namespace

Machine ThisMachine() {
  Machine machine{.examine = Examine, .ask_cuda = AskCuda};
  for (int i = 0, count = CountDevices(); i < count; ++i) machine.devices.push_back(Glance(i));
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES"))
    machine.cuda_visible_devices = visible;
  return machine;
}

std::vector<DeviceInfo> ChooseDevices(const Machine& machine, const DeviceChoice& choice) {
  Chooser chooser(machine);
  const bool named = !choice.devices.empty();
  const auto names = named ? choice.devices : chooser.VisibleToCuda();
  std::vector<DeviceInfo> chosen = names ? std::vector<DeviceInfo>() : chooser.Usable(true);
  for (const std::string& name : names.value_or(std::vector<std::string>()))
    chosen.push_back(chooser.Named(name, named ? "--device" : "CUDA_VISIBLE_DEVICES"));

  const auto is_gpu = [](const DeviceInfo& device) { return device.gpu; };
  if (choice.require_gpu &&
      (chosen.empty() || !std::all_of(chosen.begin(), chosen.end(), is_gpu))) {
    chooser.Refuse(ErrorCode::kUnavailable, "--require-gpu: {}",
                   !chosen.empty() ? "a software device was chosen"
                   : names
                       ? "CUDA_VISIBLE_DEVICES leaves no GPU"
                       : "EGL offers no usable GPU. Check that the driver's vendor file, such as "
                         "10_nvidia.json, is in /usr/share/glvnd/egl_vendor.d or in "
                         "__EGL_VENDOR_LIBRARY_FILENAMES, and that a container has "
                         "NVIDIA_DRIVER_CAPABILITIES=graphics");
  }
  if (!chosen.empty()) return chosen;
  chosen = chooser.Usable(false);
  if (chosen.empty())
    chooser.Refuse(ErrorCode::kUnavailable,
                   "there is no GPU to use, and no Mesa to draw on the CPU");
  return {chosen.front()};
}

std::string Describe(const DeviceInfo& device) {
  return fmt::format("{}: {}, {}{}{}", device.index, device.gpu ? "GPU" : "CPU",
                     device.fault.empty() ? device.renderer : device.fault,
                     device.uuid.empty() ? "" : ", UUID ", device.uuid);
}

}  // namespace farlight::gl
