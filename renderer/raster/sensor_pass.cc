#include "renderer/raster/sensor_pass.h"

#include <limits>

#include "renderer/raster/draw_list.h"

namespace farlight::raster {

SensorImages DrawSensors(Workspace& workspace, const Frustum& frustum,
                         std::span<const Drawable* const> visible, const Camera& camera) {
  const Extent size = frustum.size;
  SensorImages images{workspace.targets.Acquire(size, GL_R32F),
                      workspace.targets.Acquire(size, GL_R32UI)};
  const gl::PooledTarget z_buffer = workspace.targets.Acquire(size, GL_DEPTH_COMPONENT32F);
  const gl::RenderPass pass({.viewport = {0, 0, size.width, size.height},
                             .colors = {images.depth->name(), images.label->name()},
                             .depth = z_buffer->name()});
  pass.ClearDepth();
  pass.Clear(0, {std::numeric_limits<float>::infinity()});
  pass.ClearInteger(1);
  DrawList(frustum, visible, Purpose::kSensing, 0)
      .Draw(workspace, "renderer/raster/shaders/sensor.frag", "",
            {.blend_cutoff = 0.5f / 255,
             .min_depth = static_cast<float>(camera.min_depth),
             .max_depth = static_cast<float>(camera.max_depth)});
  return images;
}

}  // namespace farlight::raster
