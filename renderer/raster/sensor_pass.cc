#include "renderer/raster/sensor_pass.h"

#include <limits>

#include "renderer/raster/draw_list.h"

namespace farlight::raster {

SensorImages DrawSensors(Workspace& workspace, const Frustum& frustum,
                         std::span<const Drawable> drawables, const Camera& camera,
                         SensorImages images, std::span<const Drawable> moved) {
  const Extent size = frustum.size;
  gl::PassState state{.viewport = {0, 0, size.width, size.height}};
  if (images.depth) {
    state.scissor = Footprint(frustum, Cull(frustum, moved));
    if (state.scissor->empty()) return images;
  } else {
    images = {workspace.targets.Acquire(size, GL_R32F), workspace.targets.Acquire(size, GL_R32UI),
              workspace.targets.Acquire(size, GL_DEPTH_COMPONENT32F)};
  }
  state.colors = {images.depth->name(), images.label->name()};
  state.depth = images.z_buffer->name();
  const gl::RenderPass pass(state);
  pass.ClearDepth();
  pass.Clear(0, {std::numeric_limits<float>::infinity()});
  pass.ClearInteger(1);
  DrawList(frustum, Cull(frustum, drawables), Purpose::kSensing, 0, state.scissor)
      .Draw(workspace, "sensor.frag", "",
            {.blend_cutoff = 0.5f / 255,
             .min_depth = static_cast<float>(camera.min_depth),
             .max_depth = static_cast<float>(camera.max_depth)});
  return images;
}

}  // namespace farlight::raster
