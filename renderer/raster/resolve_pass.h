#pragma once

#include "renderer/raster/geometry_pass.h"
#include "renderer/scene/engine.h"

namespace farlight::raster {

struct ResolvedImages {
  gl::PooledTarget color;
  gl::PooledTarget radiance;  ///< Null unless the view asks for it.
};

/// Anti-aliases radiance, then exposes and tone maps it over the background, so that the two
/// outputs agree in every pixel. The G-buffer's depth is used up.
ResolvedImages Resolve(Workspace& workspace, const Frustum& frustum, const GBuffer& gbuffer,
                       const gl::Target& samples, const View& view);

}  // namespace farlight::raster
