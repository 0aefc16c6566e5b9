#pragma once

#include <memory>

#include "renderer/core/device_info.h"
#include "renderer/scene/engine.h"

namespace farlight {

/// Opens a device from gl::ChooseDevices on this thread, and draws with OpenGL.
/// `as_gpu` makes a software device shade pixels as a GPU does, so that both ways can be tested.
std::unique_ptr<Engine> MakeRasterEngine(const DeviceInfo& device, bool as_gpu = false);

}  // namespace farlight
