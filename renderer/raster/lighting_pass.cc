#include "renderer/raster/lighting_pass.h"

namespace farlight::raster {

gl::PooledTarget ShadeGBuffer(Workspace& workspace, const GBuffer& gbuffer,
                              const std::string& lighting) {
  const Extent size = gbuffer.surface->size;
  gl::PooledTarget radiance = workspace.targets.Acquire(size, GL_RGBA32F);
  glBindTextureUnit(UNIT_GBUFFER, gbuffer.surface->name());
  if (gbuffer.emission) glBindTextureUnit(UNIT_EMISSION, gbuffer.emission->name());
  const std::string defines = lighting + Define("EMISSION", gbuffer.emission != nullptr);
  if (workspace.lights_in_compute) {
    glBindImageTexture(0, radiance->name(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA32F);
    workspace.programs.UseCompute("lighting.comp", defines);
    glDispatchCompute((size.width + 15) / 16, (size.height + 15) / 16, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    return radiance;
  }
  const gl::RenderPass pass({.viewport = {0, 0, size.width, size.height},
                             .colors = {radiance->name()},
                             .depth = gbuffer.depth->name(),
                             .depth_test = GL_LESS,
                             .depth_write = false});
  workspace.DrawFullScreen("lighting.vert", "lighting.frag", defines);
  glDepthFunc(GL_GEQUAL);
  workspace.DrawFullScreen("lighting.vert", "sky.frag", defines);
  return radiance;
}

void ShadeForward(Workspace& workspace, const GeometryInputs& opaque, const GBuffer& gbuffer,
                  const std::string& lighting, const gl::Target& radiance) {
  std::vector<const Drawable*> forward;
  for (const Drawable* drawable : opaque.drawables) {
    const Features& features = drawable->styles->shaded.features;
    if (features.layered || !features.shadowed || opaque.look.shading != Shading::kPbr)
      forward.push_back(drawable);
  }
  if (forward.empty()) return;
  const gl::RenderPass pass({.viewport = {0, 0, radiance.size.width, radiance.size.height},
                             .colors = {radiance.name()},
                             .depth = gbuffer.depth->name(),
                             .depth_test = GL_EQUAL,
                             .depth_write = false});
  DrawList(opaque.frustum, forward, Purpose::kShading, opaque.tolerance_px, {}, opaque.look)
      .Draw(workspace, "forward.frag", lighting);
}

gl::PooledTarget ListLights(Workspace& workspace, const GBuffer& gbuffer,
                            const std::string& lighting) {
  const Extent size{(gbuffer.surface->size.width + TILE_SIDE - 1) / TILE_SIDE,
                    (gbuffer.surface->size.height + TILE_SIDE - 1) / TILE_SIDE};
  gl::PooledTarget lists = workspace.targets.Acquire(size, GL_RGBA32UI);
  const gl::RenderPass pass(
      {.viewport = {0, 0, size.width, size.height}, .colors = {lists->name()}});
  glBindTextureUnit(UNIT_GBUFFER, gbuffer.surface->name());
  workspace.DrawFullScreen("full_screen.vert", "tile_lights.frag", lighting);
  return lists;
}

void AddRadiance(Workspace& workspace, const gl::Target& more, const gl::Target& total) {
  const gl::RenderPass pass({.viewport = {0, 0, total.size.width, total.size.height},
                             .colors = {total.name()},
                             .blends = {{GL_ONE, GL_ONE, GL_ZERO, GL_ONE}}});
  glBindTextureUnit(UNIT_RADIANCE, more.name());
  workspace.DrawFullScreen("full_screen.vert", "copy.frag", "");
}

}  // namespace farlight::raster
