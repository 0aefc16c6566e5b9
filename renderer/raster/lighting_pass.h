#pragma once

#include <string>

#include "renderer/raster/geometry_pass.h"

namespace farlight::raster {

/// Returns radiance, with coverage in alpha: 0 where the background shows.
/// `lighting` is the defines that SetUpLighting has just returned.
///
/// The same GLSL runs in one of two ways. A GPU takes it as a compute shader, because data-centre
/// cards have few graphics units. llvmpipe takes it as fragment shaders: it stores images one lane
/// at a time and runs both sides of a branch, but its depth test really skips the sky.
gl::PooledTarget ShadeGBuffer(Workspace& workspace, const GBuffer& gbuffer,
                              const std::string& lighting);

/// Shades again those of `opaque` whose shading needs more than the G-buffer holds.
void ShadeForward(Workspace& workspace, const GeometryInputs& opaque, const GBuffer& gbuffer,
                  const std::string& lighting, const gl::Target& radiance);

/// Returns, for each tile, which of the listed lights that SetUpLighting has just set may reach it.
gl::PooledTarget ListLights(Workspace& workspace, const GBuffer& gbuffer,
                            const std::string& lighting);

/// Adds the radiance of a further group of lights to `total`.
void AddRadiance(Workspace& workspace, const gl::Target& more, const gl::Target& total);

}  // namespace farlight::raster
