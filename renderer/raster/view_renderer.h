#pragma once

#include <span>

#include "renderer/gl/readback.h"
#include "renderer/raster/shadow_pass.h"
#include "renderer/raster/view_history.h"

namespace farlight::raster {

/// What outlives a frame.
struct EngineState {
  Workspace workspace;
  gl::Readback readback = {};
  ShadowMaps shadow_maps = {};
  ViewHistory history = {};
};

/// What the views of one submission share.
struct PlacedScene {
  const Snapshot& snapshot;
  SharedDrawables drawables;
  bool glows;  ///< Some opaque surface is emissive or unlit.
};

/// Issues the passes of one view, in order, and starts to read back its outputs. `index` is its
/// place among the submission's views.
FrameImages RenderView(EngineState& state, const PlacedScene& scene, const View& view,
                       size_t index);

}  // namespace farlight::raster
