// From a view's outputs to the layers that they need, and from those layers to the outputs.
#pragma once

#include <array>
#include <string>
#include <variant>

#include "renderer/scene/engine.h"

namespace farlight::sensor {

std::bitset<kLayerCount> LayersFor(const View& view);

struct Frame {
  /// Those that the view asked for: an image, or the text of a report.
  std::array<std::variant<Image, std::string>, kOutputCount> outputs;
  double exposure = 1;
};

Frame MakeFrame(const Snapshot& snapshot, const View& view, const Layers& layers);

}  // namespace farlight::sensor
