#pragma once

#include <memory>

#include "renderer/core/device_info.h"
#include "renderer/scene/engine.h"

namespace farlight {

/// Opens a device from gl::ChooseDevices on this thread, and draws with OpenGL.
std::unique_ptr<Engine> MakeRasterEngine(const DeviceInfo& device);

}  // namespace farlight
