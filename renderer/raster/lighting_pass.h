#pragma once

#include <string>

#include "renderer/raster/geometry_pass.h"

namespace farlight::raster {

/// Returns radiance, with coverage in alpha: 0 where the background shows.
/// `lighting` is what SetUpLighting has just returned.
gl::PooledTarget ShadeGBuffer(Workspace& workspace, const GBuffer& gbuffer,
                              const std::string& lighting);

/// Adds the radiance of a further group of lights to `total`.
void AddRadiance(Workspace& workspace, const gl::Target& more, const gl::Target& total);

}  // namespace farlight::raster
