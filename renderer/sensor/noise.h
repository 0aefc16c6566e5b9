// A sensor's noise. Each value follows from the key and the pixel's index alone.
#pragma once

#include <cstddef>
#include <cstdint>

#include "renderer/scene/camera.h"
#include "renderer/shading/portable.h"

namespace farlight::sensor {

/// `exposed` is radiance times exposure. Read noise can make the result negative.
shading::vec3 NoisyLight(shading::vec3 exposed, const Noise& noise, uint64_t key, size_t pixel);

float NoisyDepth(float depth, const Noise& noise, uint64_t key, size_t pixel);

}  // namespace farlight::sensor
