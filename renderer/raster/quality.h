#pragma once

#include <limits>

#include "renderer/scene/description.h"

namespace farlight::raster {

/// What a `quality` setting means to this engine.
struct QualityLevel {
  int supersampling;         ///< Samples along each side of a pixel.
  bool smooth_edges;         ///< Filters the silhouettes, sample by sample.
  double mesh_tolerance_px;  ///< In samples.
  double shadow_scale;       ///< Multiplies the side of each shadow map.
  /// Shadows are filtered over 3 by 3 texels, not 2 by 2, while at most this many lights of their
  /// kind (directional or not) cast them. With more, each edge is too faint to show its texels.
  int smooth_shadows;
  double lens_density;  ///< As PlanFaces takes it.
  bool penumbrae;
  /// A lamp gets finer maps about the camera where a texel would cover more samples than this.
  double coarsest_texel;
  bool fine_occlusion = false;  ///< Four times the work, for half the blur.
};

constexpr QualityLevel LevelOf(Quality quality) {
  if (quality == Quality::kFast) return {1, false, 1, 0.5, 0, 0.85, false, 32};
  if (quality == Quality::kHigh)
    return {3, true, 0.33, 2, std::numeric_limits<int>::max(), 1, true, 8, true};
  return {1, true, 0.25, 1, 3, 0.85, false, 8};
}

}  // namespace farlight::raster
