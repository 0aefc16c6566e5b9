#pragma once

#include "renderer/raster/geometry_pass.h"
#include "renderer/raster/pixel_pass.h"

namespace farlight::raster {

/// The opaque part of a whole view, for effects that look beyond their own pixel. A frame that is
/// drawn in tiles first draws a small one, so that no seam shows.
struct Screen {
  Frustum frustum;
  int step = 1;  ///< Samples of radiance along each pixel of the image.
  gl::PooledTarget gbuffer;
  gl::PooledTarget radiance;
  gl::PooledTarget gains;  ///< What the effects change. Null if there are none.

  /// Sets the uniforms of screen.glsl, for drawing a part of the view.
  void SetUniforms(Workspace& workspace, const Frustum& part) const;
};

struct Effects {
  bool occludes;
  bool reflects;
  bool sources;  ///< The lights of `lighting` are in the environment's map, and cast shadows.

  bool any() const { return occludes || reflects || sources; }
};

/// `lighting` is for the screen's own frustum. It leaves the uniforms of another screen set.
gl::PooledTarget FindGains(Workspace& workspace, const Screen& screen, const ShaderInputs& lighting,
                           const Effects& effects);

/// Changes each sample of `radiance` by the gains of the screen whose uniforms are set.
void ApplyGains(Workspace& workspace, const GBuffer& gbuffer, const gl::Target& gains,
                const gl::Target& radiance);

}  // namespace farlight::raster
