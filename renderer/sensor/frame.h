// From a view's outputs to the layers that they need, and from those layers to the outputs.
#pragma once

#include <array>
#include <string>
#include <variant>

#include "renderer/composite/overlay.h"
#include "renderer/scene/engine.h"

namespace farlight::sensor {

/// Whether the picture is an overlay on a backdrop, and not the layers of one drawing.
inline bool IsComposite(const Contents& contents, const View& view) {
  return view.camera.plate || contents.has_catchers;
}

std::bitset<kLayerCount> LayersFor(const Contents& contents, const View& view);

/// Whether it needs the light layers of composite::Stage too.
bool NeedsStages(const Contents& contents, const View& view);

using Stages = std::array<Image, composite::kStageCount>;

struct Frame {
  /// Those that the view asked for: an image, or the text of a report.
  std::array<std::variant<Image, std::string>, kOutputCount> outputs;
  double exposure = 1;
};

Frame MakeFrame(const Snapshot& snapshot, const View& view, const Layers& layers,
                const Stages& stages);

}  // namespace farlight::sensor
