// The outputs that are JSON. docs/images.md describes them.
#pragma once

#include <span>
#include <string>

#include "renderer/sensor/hit_images.h"

namespace farlight::sensor {

std::string ReportNames(const HitFrame& frame);

/// `unhidden` is what CountUnhiddenPixels returns.
std::string ReportObjects(const HitFrame& frame, std::span<const uint32_t> unhidden);

std::string ReportCamera(const View& view, double exposure);

}  // namespace farlight::sensor
