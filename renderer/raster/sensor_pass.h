#pragma once

#include <span>

#include "renderer/raster/frustum.h"
#include "renderer/raster/workspace.h"

namespace farlight::raster {

struct SensorImages {
  gl::PooledTarget depth;
  gl::PooledTarget label;
};

/// Takes one sample at each pixel's centre from the unsimplified meshes: the mean of two depths,
/// or of two labels, describes no real surface. Blended surfaces count as solid.
SensorImages DrawSensors(Workspace& workspace, const Frustum& frustum,
                         std::span<const Drawable* const> visible, const Camera& camera);

}  // namespace farlight::raster
