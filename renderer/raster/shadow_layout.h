#pragma once

#include <optional>
#include <span>
#include <vector>

#include "renderer/raster/frustum.h"
#include "renderer/raster/point_lights.h"
#include "renderer/raster/quality.h"

namespace farlight::raster {

/// A light in the world, and the shadow maps that one view needs of it.
struct LightLayout : PlacedLight {
  int shadow = 0;  ///< A SHADOW_ value of bindings.h.
  /// All of one size. A spot's one map, a cube's faces (+x, -x, +y, -y, +z, -z in the light's
  /// frame), either followed by finer maps about the camera; or cascades. Both run from near to
  /// far.
  std::vector<Frustum> maps;
  /// For each map, false if the view cannot see into it, so that it need not be drawn.
  std::vector<bool> needed;
  double first_reach = 0;  ///< The depth up to which the first cascade or finer map serves.
  bool smooth = false;     ///< See QualityLevel::smooth_shadows.
  bool soft = false;
  int focus_maps = 0;
  int focus_face = 0;   ///< They all have the frame of this face of the cube.
  bool listed = false;  ///< It is one of many, and among the fainter in this view.

  int side() const { return maps.empty() ? 0 : maps.front().size.width; }
};

/// All that one camera sees.
struct Sight {
  Frustum whole;               ///< For a curved lens, only its pose and size count.
  std::vector<Frustum> faces;  ///< Of a curved lens; else just `whole`.
  /// For a curved lens, of the widest angle from the camera's axis. Its cascades go by distance.
  std::optional<double> least_cosine;
};

/// Lays out every light but the ambient ones, less those whose range ends outside the view.
/// With no light and no environment there is a headlamp.
///
/// Maps stay exactly where they are while the camera moves a little. So shadows do not swim, and
/// what was drawn into a map can be kept.
std::vector<LightLayout> LayOutLights(const Snapshot& snapshot, const Sight& sight,
                                      std::span<const Drawable> drawables,
                                      const QualityLevel& quality);

}  // namespace farlight::raster
