#pragma once

#include <string>

#include "renderer/raster/geometry_pass.h"

namespace farlight::raster {

/// The opaque part of a whole view, for effects that look beyond their own pixel. A frame that is
/// drawn in tiles first draws a small one, so that no seam shows.
struct Screen {
  Frustum frustum;
  int step = 1;  ///< Samples of radiance along each pixel of the image.
  gl::PooledTarget gbuffer;
  gl::PooledTarget radiance;
  gl::PooledTarget gains;  ///< What occlusion and reflections change. Null if both are off.

  /// Binds what screen.glsl and gains.glsl read, for drawing a part of the view.
  void Bind(Workspace& workspace, const Frustum& part) const;
};

/// `lighting` is the defines that SetUpLighting has just returned, for the screen's own frustum.
/// It leaves another screen bound.
gl::PooledTarget FindGains(Workspace& workspace, const Screen& screen, const std::string& lighting,
                           bool occludes, bool reflects);

/// Changes each sample of `radiance` by the gains that are bound.
void ApplyGains(Workspace& workspace, const GBuffer& gbuffer, const gl::Target& radiance);

}  // namespace farlight::raster
