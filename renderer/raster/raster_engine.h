#pragma once

#include <memory>

#include "renderer/scene/engine.h"

namespace farlight {

/// Opens a device on this thread and draws with OpenGL. Throws Error if there is no device.
std::unique_ptr<Engine> MakeRasterEngine();

}  // namespace farlight
