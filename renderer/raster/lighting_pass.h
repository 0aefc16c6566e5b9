#pragma once

#include "renderer/raster/geometry_pass.h"
#include "renderer/raster/lighting_setup.h"

namespace farlight::raster {

/// Returns radiance, with coverage in alpha: 0 where the background shows. Classic shading is left
/// to ShadeForward.
gl::PooledTarget ShadeGBuffer(Workspace& workspace, const GBuffer& gbuffer,
                              const Lighting& lighting, Shading shading);

/// Shades again those of `opaque` whose shading needs more than the G-buffer holds.
void ShadeForward(Workspace& workspace, const GeometryInputs& opaque, const GBuffer& gbuffer,
                  const Lighting& lighting, const gl::Target& radiance);

/// Returns, for each tile, which of the listed lights may reach it.
gl::PooledTarget ListLights(Workspace& workspace, const GBuffer& gbuffer, const Lighting& lighting);

/// Adds the radiance of a further group of lights to `total`.
void AddRadiance(Workspace& workspace, const gl::Target& more, const gl::Target& total);

}  // namespace farlight::raster
