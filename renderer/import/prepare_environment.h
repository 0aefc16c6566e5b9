#pragma once

#include <memory>

#include "renderer/import/probe.h"

namespace farlight {

/// Makes the sky and the prefiltered levels from an image that is sRGB unless it is HDR.
std::shared_ptr<const EnvironmentMap> PrepareEnvironment(Bitmap bitmap, ProbeLayout given);

}  // namespace farlight
