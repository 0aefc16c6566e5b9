#pragma once

#include "renderer/scene/description.h"

namespace farlight::raster {

/// What a `quality` setting means to this engine.
struct QualityLevel {
  int supersampling;         ///< Samples along each side of a pixel.
  bool smooth_edges;         ///< Filters the silhouettes of a frame with one sample a pixel.
  double mesh_tolerance_px;  ///< In samples.
  double shadow_scale;       ///< Multiplies the side of each shadow map.
  bool wide_shadow_filter;   ///< 3 by 3 texels, not 2 by 2.
};

constexpr QualityLevel LevelOf(Quality quality) {
  if (quality == Quality::kFast) return {1, false, 1, 0.5, false};
  if (quality == Quality::kHigh) return {3, false, 0.25, 2, true};
  return {1, true, 0.25, 1, true};
}

}  // namespace farlight::raster
