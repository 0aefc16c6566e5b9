#include "renderer/raster/geometry_pass.h"

namespace farlight::raster {

GBuffer DrawGeometry(Workspace& workspace, const GeometryInputs& inputs, GBuffer gbuffer,
                     std::span<const Drawable> moved) {
  const Extent size = inputs.frustum.size;
  gl::PassState state{.viewport = {0, 0, size.width, size.height}};
  if (gbuffer.surface) {
    state.scissor = Footprint(inputs.frustum, Cull(inputs.frustum, moved));
    if (state.scissor->empty()) return gbuffer;
  } else {
    gbuffer = {workspace.targets.Acquire(size, GL_RGBA32UI),
               inputs.glows ? workspace.targets.Acquire(size, GL_RGBA32F) : nullptr,
               workspace.targets.Acquire(size, GL_DEPTH_COMPONENT32F)};
  }
  const Rect drawn = state.scissor.value_or(state.viewport);
  state.colors = {gbuffer.surface->ToDraw(0, drawn)};
  if (inputs.glows) state.colors.push_back(gbuffer.emission->ToDraw(0, drawn));
  state.depth = gbuffer.depth->ToDraw();
  const gl::RenderPass pass(state);
  pass.ClearDepth();
  pass.ClearInteger(0);
  DrawList(inputs.frustum, inputs.drawables, Purpose::kShading, inputs.tolerance_px, state.scissor,
           inputs.look)
      .Draw(workspace, "geometry.frag", Define("EMISSION", inputs.glows));
  return gbuffer;
}

}  // namespace farlight::raster
