#include "renderer/import/bracket.h"

#include <algorithm>

namespace farlight {

// As Debevec and Malik (1997), with sRGB as the response. Longer exposures have less noise.
Radiances MergeBracket(std::span<const Exposure> exposures) {
  const Exposure& shortest = *std::ranges::min_element(exposures, {}, &Exposure::seconds);
  Radiances merged = shortest.image;
  for (size_t i = 0; i < merged.pixels.size(); ++i) {
    Eigen::Array4f light = Eigen::Array4f::Zero();
    Eigen::Array4f time = Eigen::Array4f::Zero();
    for (const Exposure& exposure : exposures) {
      const Eigen::Array4f& value = exposure.image.pixels[i];
      // What is clipped in every one is at least as bright as the shortest says.
      const Eigen::Array4f weight =
          ((0.95f - value) * 4).min(1).max(&exposure == &shortest ? 1e-6f : 0.0f);
      light += weight * value;
      time += weight * static_cast<float>(exposure.seconds);
    }
    merged.pixels[i] = light / time;
  }
  return merged;
}

}  // namespace farlight
