#include "renderer/raster/lighting_pass.h"

namespace farlight::raster {

gl::PooledTarget ShadeGBuffer(Workspace& workspace, const GBuffer& gbuffer,
                              const std::string& lighting) {
  const Extent size = gbuffer.surface->size;
  gl::PooledTarget radiance = workspace.targets.Acquire(size, GL_RGBA32F);
  glBindTextureUnit(UNIT_GBUFFER, gbuffer.surface->name());
  if (gbuffer.emission) glBindTextureUnit(UNIT_EMISSION, gbuffer.emission->name());
  glBindImageTexture(0, radiance->name(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA32F);
  workspace.programs.UseCompute("renderer/raster/shaders/lighting.comp",
                                lighting + Define("EMISSION", gbuffer.emission != nullptr));
  glDispatchCompute((size.width + 15) / 16, (size.height + 15) / 16, 1);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  return radiance;
}

void AddRadiance(Workspace& workspace, const gl::Target& more, const gl::Target& total) {
  const gl::RenderPass pass({.viewport = {0, 0, total.size.width, total.size.height},
                             .colors = {total.name()},
                             .blends = {{GL_ONE, GL_ONE, GL_ZERO, GL_ONE}}});
  glBindTextureUnit(UNIT_RADIANCE, more.name());
  workspace.DrawFullScreen("renderer/raster/shaders/copy.frag", "");
}

}  // namespace farlight::raster
