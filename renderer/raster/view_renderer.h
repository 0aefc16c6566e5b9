#pragma once

#include <span>

#include "renderer/core/recent_cache.h"
#include "renderer/gl/readback.h"
#include "renderer/raster/lens_faces.h"
#include "renderer/raster/shadow_pass.h"
#include "renderer/raster/view_history.h"

namespace farlight::raster {

/// What outlives a frame.
struct EngineState {
  Workspace workspace;
  gl::Readback readback{!workspace.pixels_in_driver};
  ShadowMaps shadow_maps = {};
  ViewHistory history = {};
  RecentCache<LensFaces> lenses{16 << 20};  ///< By their pixels.
};

/// What the views of one submission share.
struct PlacedScene {
  const Snapshot& snapshot;
  SharedDrawables drawables;
  bool glows;  ///< Some opaque surface is emissive or unlit.
};

/// Issues the passes of one view, in order, and starts to read back its layers. `index` is its
/// place among the submission's views.
Layers RenderView(EngineState& state, const PlacedScene& scene, const DrawRequest& request,
                  size_t index);

}  // namespace farlight::raster
