#pragma once

#include <string_view>

#include "renderer/scene/light.h"

namespace farlight {

/// Reads IES LM-63 of any year, or EULUMDAT, known by the line that starts "TILT=".
Profile ReadProfile(std::string_view file);

}  // namespace farlight
