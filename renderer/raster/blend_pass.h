#pragma once

#include "renderer/raster/draw_list.h"
#include "renderer/raster/geometry_pass.h"
#include "renderer/raster/pixel_pass.h"

namespace farlight::raster {

/// Blended surfaces, ordered in each pixel rather than object by object, so that those that cross
/// or enclose one another come out right.
///
/// A first draw lists the nearest BLEND_LAYERS depths and opacities of each pixel. A second shades
/// each fragment and weights it by what lies in front. Coverage is exact however many layers there
/// are; only the mix of colours behind the listed ones is an average.
class BlendPass {
 public:
  /// Does the first draw, and marks the surfaces in the G-buffer for edge smoothing.
  /// @pre `blended` is not empty.
  BlendPass(Workspace& workspace, const GeometryInputs& blended, const GBuffer& gbuffer);

  /// Adds a group of lights.
  void Shade(const ShaderInputs& lighting) const;

  /// Lays the surfaces over `radiance`.
  void Composite(const gl::Target& radiance) const;

 private:
  gl::PassState State() const;

  Workspace& workspace_;
  const GBuffer& gbuffer_;
  DrawList draws_;
  Rect rect_;
  gl::PooledTarget layers_;
  gl::PooledTarget sum_;
  gl::PooledTarget clear_;
};

}  // namespace farlight::raster
