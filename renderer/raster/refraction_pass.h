#pragma once

#include <span>
#include <string>

#include "renderer/raster/geometry_pass.h"

namespace farlight::raster {

/// Where the nearest of `blended` that bends or blurs light covers a pixel, replaces `radiance` by
/// what is seen through it. Only what is opaque and in the image, or the sky, can be seen so.
/// `lighting` is what SetUpLighting has just returned.
void Refract(Workspace& workspace, const GeometryInputs& blended, const GBuffer& gbuffer,
             const std::string& lighting, const gl::Target& radiance);

}  // namespace farlight::raster
