#pragma once

#include <string>

#include "renderer/raster/geometry_pass.h"

namespace farlight::raster {

/// The opaque part of a whole view, for effects that look beyond their own pixel. A frame that is
/// drawn in tiles first draws a small one, so that no seam shows.
struct Screen {
  Frustum frustum;
  int step = 1;  ///< Of its pixels, for each texel of an effect.
  double pixels_per_radian = 1;
  gl::PooledTarget gbuffer;
  gl::PooledTarget radiance;
  gl::PooledTarget ambient_share;  ///< Each of these two is null if it is off.
  gl::PooledTarget reflections;

  /// Binds what screen.glsl reads, and the ambient share.
  void Bind(Workspace& workspace) const;
};

/// The next two need the screen to be bound.
gl::PooledTarget FindAmbientShare(Workspace& workspace, const Screen& screen);
/// `lighting` is the defines that SetUpLighting has just returned, for the screen's own frustum.
gl::PooledTarget FindReflections(Workspace& workspace, const Screen& screen,
                                 const std::string& lighting);

/// Returns `radiance` with the screen's reflections.
gl::PooledTarget AddReflections(Workspace& workspace, const Screen& screen, const GBuffer& gbuffer,
                                const std::string& lighting, const gl::Target& radiance);

}  // namespace farlight::raster
