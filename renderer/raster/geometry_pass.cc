#include "renderer/raster/geometry_pass.h"

#include "renderer/raster/draw_list.h"

namespace farlight::raster {

GBuffer DrawGeometry(Workspace& workspace, const Frustum& frustum,
                     std::span<const Drawable* const> opaque, double tolerance_px, bool glows) {
  const Extent size = frustum.size;
  GBuffer gbuffer{workspace.targets.Acquire(size, GL_RGBA32UI),
                  glows ? workspace.targets.Acquire(size, GL_RGBA32F) : nullptr,
                  workspace.targets.Acquire(size, GL_DEPTH_COMPONENT32F)};
  gl::PassState state{.viewport = {0, 0, size.width, size.height},
                      .colors = {gbuffer.surface->name()},
                      .depth = gbuffer.depth->name()};
  if (glows) state.colors.push_back(gbuffer.emission->name());
  const gl::RenderPass pass(state);
  pass.ClearDepth();
  pass.ClearInteger(0);
  DrawList(frustum, opaque, Purpose::kShading, tolerance_px)
      .Draw(workspace, "renderer/raster/shaders/geometry.frag", Define("EMISSION", glows));
  return gbuffer;
}

}  // namespace farlight::raster
