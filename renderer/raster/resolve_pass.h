#pragma once

#include "renderer/raster/frustum.h"
#include "renderer/raster/workspace.h"
#include "renderer/scene/engine.h"

namespace farlight::raster {

struct ResolvedImages {
  gl::PooledTarget color;
  gl::PooledTarget radiance;  ///< Null unless the view asks for it.
};

/// Anti-aliases radiance, then exposes and tone maps it over the background, so that the two
/// outputs agree in every pixel.
ResolvedImages Resolve(Workspace& workspace, const Frustum& frustum, const gl::Target& gbuffer,
                       const gl::Target& samples, const View& view);

}  // namespace farlight::raster
