#pragma once

#include <memory>

#include "renderer/core/device_info.h"
#include "renderer/scene/engine.h"

namespace farlight {

/// Opens a device from gl::ChooseDevices on this thread, and draws with OpenGL.
/// `always_compute` makes a software device light as a GPU does, so that both ways can be tested.
std::unique_ptr<Engine> MakeRasterEngine(const DeviceInfo& device, bool always_compute = false);

}  // namespace farlight
