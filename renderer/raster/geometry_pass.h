#pragma once

#include <span>

#include "renderer/raster/draw_list.h"

namespace farlight::raster {

struct GBuffer {
  gl::PooledTarget surface;   ///< As gbuffer.glsl packs it.
  gl::PooledTarget emission;  ///< Null if nothing in the scene glows.
  gl::PooledTarget depth;
};

struct GeometryInputs {
  const Frustum& frustum;
  std::span<const Drawable* const> drawables;
  double tolerance_px;
  Look look;
  bool glows = false;
};

/// Records the nearest opaque surface in each pixel. If `gbuffer` holds an earlier frame of this
/// view, only the pixels that `moved` may cover are drawn again.
GBuffer DrawGeometry(Workspace& workspace, const GeometryInputs& inputs, GBuffer gbuffer,
                     std::span<const Drawable> moved);

}  // namespace farlight::raster
