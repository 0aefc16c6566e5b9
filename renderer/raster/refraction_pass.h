#pragma once

#include <span>
#include <string>

#include "renderer/raster/screen.h"

namespace farlight::raster {

/// Whether it bends or blurs what lies behind it.
inline bool Refracts(const Drawable& drawable) {
  return drawable.styles->shaded.features.solid || drawable.styles->shaded.features.frosted;
}

/// Where the nearest of `blended` that refracts covers a pixel, replaces `radiance` by
/// what is seen through it. Only what is opaque and in the image, or the sky, can be seen so.
void Refract(Workspace& workspace, const GeometryInputs& blended, const GBuffer& gbuffer,
             const Screen& screen, const ShaderInputs& lighting, const gl::Target& radiance);

}  // namespace farlight::raster
