#include "renderer/raster/screen.h"

namespace farlight::raster {
namespace {

// In radians or, with no perspective, of the image's height.
constexpr double kOcclusionReach = 0.4;

// As screen_block.glsl has it.
struct ScreenBlock {
  Eigen::Vector4f ray;
  Eigen::Vector4f size_scale_and_reach;
  Eigen::Vector4f gain_map;
};

gl::PooledTarget Run(Workspace& workspace, Extent size, GLenum format, std::string_view fragment,
                     const std::string& defines) {
  gl::PooledTarget target = workspace.targets.Acquire(size, format);
  const gl::RenderPass pass(
      {.viewport = {0, 0, size.width, size.height}, .colors = {target->name()}});
  workspace.DrawFullScreen("screen.vert", fragment, defines);
  return target;
}

}  // namespace

void Screen::Bind(Workspace& workspace, const Frustum& part) const {
  const double reach =
      kOcclusionReach * (frustum.perspective ? frustum.Resolution() : frustum.size.height);
  ScreenBlock block{
      frustum.PixelRay(),
      Eigen::Vector4d(frustum.size.width, frustum.size.height, step, reach).cast<float>()};
  const Eigen::Array2f texel = block.ray.head<2>() * static_cast<float>(step);
  block.gain_map << part.PixelRay().head<2>().array() / texel,
      (part.PixelRay() - block.ray).tail<2>().array() / texel;
  workspace.SetUniforms(BLOCK_SCREEN, block);
  glBindTextureUnit(UNIT_SCREEN, gbuffer->name());
  if (gains) glBindTextureUnit(UNIT_GAINS, gains->name());
}

gl::PooledTarget FindGains(Workspace& workspace, const Screen& screen, const std::string& lighting,
                           const Effects& effects) {
  // Scattered reads of all the samples would miss the processor's caches.
  Screen pixels = screen;
  const Extent size{screen.frustum.size.width / screen.step,
                    screen.frustum.size.height / screen.step};
  if (screen.step > 1) {
    glBindTextureUnit(UNIT_SCREEN, screen.gbuffer->name());
    pixels.gbuffer = Run(workspace, size, GL_RGBA32UI, "pick.frag", lighting);
    pixels.frustum.size = size;
  }
  pixels.Bind(workspace, pixels.frustum);
  gl::PooledTarget occlusion;
  const auto coarse = [&](std::string_view fragment, const std::string& defines) {
    occlusion = Run(workspace, {(size.width + 1) / 2, (size.height + 1) / 2}, GL_RGBA32F, fragment,
                    lighting + defines);
    glBindTextureUnit(UNIT_SCREEN_EFFECT, occlusion->name());
  };
  const bool dims = effects.occludes || effects.sources;
  if (dims) {
    coarse("occlusion.frag", Define("OCCLUDED", effects.occludes));
    if (effects.sources) coarse("source_shadows.frag", "");
    // The first joins the slices of a block, and the second hides the blocks.
    for (const int side : {4, 3}) coarse("occlusion_blur.frag", Define("SIDE", side));
  }
  glBindTextureUnit(UNIT_RADIANCE, screen.radiance->name());
  return Run(workspace, size, GL_RGBA32F, "effects.frag",
             lighting + Define("OCCLUDED", dims) + Define("REFLECTS", effects.reflects));
}

void ApplyGains(Workspace& workspace, const GBuffer& gbuffer, const gl::Target& radiance) {
  const gl::RenderPass pass({.viewport = {0, 0, radiance.size.width, radiance.size.height},
                             .colors = {radiance.name()},
                             .blends = {{GL_ONE, GL_SRC_ALPHA, GL_ZERO, GL_ONE}},
                             .depth = gbuffer.depth->name(),
                             .depth_test = GL_LESS,
                             .depth_write = false});
  workspace.DrawFullScreen("full_screen.vert", "gains.frag", "");
}

}  // namespace farlight::raster
