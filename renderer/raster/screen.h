#pragma once

#include "renderer/raster/geometry_pass.h"
#include "renderer/raster/pixel_pass.h"

namespace farlight::raster {

/// What the effects change in each pixel of a screen.
struct Gains {
  gl::PooledTarget gains;
  gl::PooledTarget points;  ///< The surfaces that they were found for.

  bool any() const { return gains != nullptr; }
  std::vector<Input> Inputs() const {
    return {InputOf(UNIT_GAINS, *gains), InputOf(UNIT_POINTS, *points)};
  }
};

/// The opaque part of a whole view, for effects that look beyond their own pixel. A frame that is
/// drawn in tiles first draws a small one, so that no seam shows.
struct Screen {
  Frustum frustum;
  int step = 1;  ///< Samples of radiance along each pixel of the image.
  gl::PooledTarget gbuffer;
  gl::PooledTarget radiance;
  Gains gains;

  /// Sets the uniforms of screen.glsl, for drawing a part of the view.
  void SetUniforms(Workspace& workspace, const Frustum& part) const;
};

struct Effects {
  bool occludes;
  bool reflects;
  bool sources;  ///< The lights of `lighting` are in the environment's map, and cast shadows.
  bool fine;     ///< See QualityLevel::fine_occlusion.

  bool any() const { return occludes || reflects || sources; }
};

/// `lighting` is for the screen's own frustum. It leaves the uniforms of another screen set.
Gains FindGains(Workspace& workspace, const Screen& screen, const ShaderInputs& lighting,
                const Effects& effects);

/// Changes each sample of `radiance` by the gains of a screen whose uniforms are set.
void ApplyGains(Workspace& workspace, const GBuffer& gbuffer, const Screen& screen,
                const gl::Target& radiance);

}  // namespace farlight::raster
