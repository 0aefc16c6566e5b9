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
  gl::PooledTarget gains;  ///< What the effects change. Null if there are none.

  /// Binds what screen.glsl and gains.glsl read, for drawing a part of the view.
  void Bind(Workspace& workspace, const Frustum& part) const;
};

struct Effects {
  bool occludes;
  bool reflects;
  bool sources;  ///< The lights of `lighting` are in the environment's map, and cast shadows.

  bool any() const { return occludes || reflects || sources; }
};

/// `lighting` is the defines that SetUpLighting has just returned, for the screen's own frustum.
/// It leaves another screen bound.
gl::PooledTarget FindGains(Workspace& workspace, const Screen& screen, const std::string& lighting,
                           const Effects& effects);

/// Changes each sample of `radiance` by the gains that are bound.
void ApplyGains(Workspace& workspace, const GBuffer& gbuffer, const gl::Target& radiance);

}  // namespace farlight::raster
