#pragma once

#include <memory>

#include "renderer/import/image_decoder.h"
#include "renderer/scene/texture.h"

namespace farlight {

/// Makes the sky and the prefiltered levels from a latitude-longitude image, sRGB unless it is HDR.
std::shared_ptr<const EnvironmentMap> PrepareEnvironment(Bitmap bitmap);

}  // namespace farlight
