#include "renderer/raster/sensor_pass.h"

#include <limits>

#include "renderer/raster/draw_list.h"

namespace farlight::raster {

SensorImages DrawSensors(Workspace& workspace, const Frustum& frustum,
                         std::span<const Drawable> drawables, bool triangles, SensorImages images,
                         std::span<const Drawable> moved) {
  const Extent size = frustum.size;
  gl::PassState state{.viewport = {0, 0, size.width, size.height}};
  if (images.depth) {
    state.scissor = Footprint(frustum, Cull(frustum, moved));
    if (state.scissor->empty()) return images;
  } else {
    images = {workspace.targets.Acquire(size, GL_R32F), workspace.targets.Acquire(size, GL_R32UI),
              triangles ? workspace.targets.Acquire(size, GL_R32UI) : nullptr,
              workspace.targets.Acquire(size, GL_DEPTH_COMPONENT32F)};
  }
  state.colors = {images.depth->ToDraw(), images.surface->ToDraw()};
  if (triangles) state.colors.push_back(images.triangle->ToDraw());
  state.depth = images.z_buffer->ToDraw();
  const gl::RenderPass pass(state);
  pass.ClearDepth();
  pass.Clear(0, {std::numeric_limits<float>::infinity()});
  pass.ClearInteger(1);
  if (triangles) pass.ClearInteger(2);
  std::vector<const Drawable*> sensed = Cull(frustum, drawables);
  std::erase_if(sensed, [](const Drawable* drawable) { return !drawable->surface->sensed; });
  DrawList(frustum, sensed, triangles ? Purpose::kNumbering : Purpose::kSensing, 0, state.scissor)
      .Draw(workspace, "sensor.frag", Define("TRIANGLES", triangles));
  return images;
}

}  // namespace farlight::raster
