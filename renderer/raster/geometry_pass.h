#pragma once

#include <span>

#include "renderer/raster/frustum.h"
#include "renderer/raster/workspace.h"

namespace farlight::raster {

struct GBuffer {
  gl::PooledTarget surface;   ///< As gbuffer.glsl packs it.
  gl::PooledTarget emission;  ///< Null if nothing in the scene glows.
  gl::PooledTarget depth;
};

/// Records the nearest opaque surface in each pixel.
GBuffer DrawGeometry(Workspace& workspace, const Frustum& frustum,
                     std::span<const Drawable* const> opaque, double tolerance_px, bool glows);

}  // namespace farlight::raster
