#pragma once

#include "renderer/raster/resolve_pass.h"
#include "renderer/raster/screen.h"
#include "renderer/raster/shadow_pass.h"

namespace farlight::raster {

/// What is the same for all the parts of one view.
struct ViewLights {
  const Snapshot& snapshot;
  std::span<const Drawable> drawables;
  const Settings& settings;
  std::vector<std::span<const LightLayout>> groups;
  double sky_pixels_per_radian;
  size_t index;  ///< The view's, among those of its submission.

  /// Whether the last group only casts the shadows of the environment's map.
  bool has_sources() const { return !groups.back().empty() && groups.back().front().in_map; }
};

/// Runs the passes from a G-buffer to radiance, and returns that. If the screen has no radiance, it
/// must be of this G-buffer, and is completed.
Samples Illuminate(Workspace& workspace, ShadowMaps& shadow_maps, const ViewLights& view,
                   const GeometryInputs& opaque, const GeometryInputs& blended,
                   const GBuffer& gbuffer, Screen& screen);

}  // namespace farlight::raster
