#pragma once

#include <span>

#include "renderer/raster/frustum.h"
#include "renderer/raster/workspace.h"

namespace farlight::raster {

struct SensorImages {
  gl::PooledTarget depth;
  gl::PooledTarget surface;
  gl::PooledTarget triangle;  ///< Null unless it is asked for.
  gl::PooledTarget z_buffer;
};

/// Takes one sample at each pixel's centre from the unsimplified meshes: the mean of two depths,
/// or of two labels, describes no real surface.
///
/// If `images` holds an earlier frame of this view, only the pixels that `moved` may cover are
/// drawn again.
SensorImages DrawSensors(Workspace& workspace, const Frustum& frustum,
                         std::span<const Drawable> drawables, bool triangles, SensorImages images,
                         std::span<const Drawable> moved);

}  // namespace farlight::raster
