#pragma once

#include <memory>

#include "renderer/scene/engine.h"

namespace farlight {

/// Opens a device on this thread and draws with OpenGL. Throws Error if there is no device.
/// `always_compute` makes a software device light as a GPU does, so that both ways can be tested.
std::unique_ptr<Engine> MakeRasterEngine(bool always_compute = false);

}  // namespace farlight
