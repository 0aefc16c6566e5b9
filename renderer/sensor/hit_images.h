// The outputs that follow from what each pixel's centre hits. They read the same layers, so they
// agree pixel for pixel.
#pragma once

#include "renderer/scene/engine.h"

namespace farlight::sensor {

struct HitFrame {
  const Snapshot& snapshot;
  const View& view;
  const Layers& layers;
};

/// With the camera's noise and depth range.
Image MakeDepth(const HitFrame& frame);
Image MakeLabels(const HitFrame& frame);
Image MakeInstances(const HitFrame& frame);
/// These two need the triangle layer.
Image MakeNormals(const HitFrame& frame);
Image MakeAlbedo(const HitFrame& frame);
Image MakeFlow(const HitFrame& frame);

}  // namespace farlight::sensor
