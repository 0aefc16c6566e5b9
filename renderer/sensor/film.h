// From the light layer to `radiance` and `color`, on the CPU.
#pragma once

#include "renderer/composite/overlay.h"

namespace farlight::sensor {

/// The exposure that brings the geometric mean of the luminance to middle grey. The background
/// does not count. It is in inverse proportion to the light, and 1 if there is none.
double Meter(const Image& light);

Image WithNoise(const Image& light, const View& view, double exposure);

Image Develop(const Image& light, const Settings& settings, double exposure);

/// Over what a screen shows or, if `behind` has no pixels, as the `rgba` output.
Image DevelopOverlay(const composite::Overlay& overlay, const Image& behind,
                     const Settings& settings, double exposure);

/// Luminance, with a hue for each power of ten.
Image FalseColor(const Image& light);

}  // namespace farlight::sensor
