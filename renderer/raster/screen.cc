#include "renderer/raster/screen.h"

namespace farlight::raster {
namespace {

// In radians or, with no perspective, of the image's height.
constexpr double kOcclusionReach = 0.25;

// As screen.glsl has it.
struct ScreenBlock {
  Eigen::Vector4f ray;
  Eigen::Vector4f size_scale_and_reach;
};

Extent EffectSize(const Screen& screen, int coarser) {
  const int step = screen.step * coarser;
  return {(screen.frustum.size.width + step - 1) / step,
          (screen.frustum.size.height + step - 1) / step};
}

gl::PooledTarget Run(Workspace& workspace, Extent size, GLenum format, std::string_view vertex,
                     std::string_view fragment, const std::string& defines) {
  gl::PooledTarget target = workspace.targets.Acquire(size, format);
  const gl::RenderPass pass(
      {.viewport = {0, 0, size.width, size.height}, .colors = {target->name()}});
  workspace.DrawFullScreen(vertex, fragment, defines);
  return target;
}

}  // namespace

void Screen::Bind(Workspace& workspace) const {
  const double reach =
      kOcclusionReach * (frustum.perspective ? pixels_per_radian : frustum.size.height);
  workspace.SetUniforms(
      BLOCK_SCREEN,
      ScreenBlock{frustum.PixelRay(),
                  Eigen::Vector4d(frustum.size.width, frustum.size.height, 1.0 / step, reach)
                      .cast<float>()});
  glBindTextureUnit(UNIT_SCREEN, gbuffer->name());
  if (ambient_share) glBindTextureUnit(UNIT_AMBIENT_SHARE, ambient_share->name());
}

gl::PooledTarget FindAmbientShare(Workspace& workspace, const Screen& screen) {
  const std::string defines = Define("ORTHOGRAPHIC", !screen.frustum.perspective);
  gl::PooledTarget share = Run(workspace, EffectSize(screen, 2), GL_RG32F, "full_screen.vert",
                               "occlusion.frag", defines);
  for (const bool upsample : {false, true}) {
    glBindTextureUnit(UNIT_SCREEN_EFFECT, share->name());
    share = Run(workspace, EffectSize(screen, upsample ? 1 : 2), GL_RG32F, "full_screen.vert",
                "occlusion_blur.frag", defines + Define("UPSAMPLE", upsample));
  }
  return share;
}

gl::PooledTarget FindReflections(Workspace& workspace, const Screen& screen,
                                 const std::string& lighting) {
  glBindTextureUnit(UNIT_RADIANCE, screen.radiance->name());
  return Run(workspace, EffectSize(screen, 1), GL_RGBA32F, "full_screen.vert", "reflection.frag",
             lighting);
}

gl::PooledTarget AddReflections(Workspace& workspace, const Screen& screen, const GBuffer& gbuffer,
                                const std::string& lighting, const gl::Target& radiance) {
  glBindTextureUnit(UNIT_GBUFFER, gbuffer.surface->name());
  glBindTextureUnit(UNIT_SCREEN_EFFECT, screen.reflections->name());
  glBindTextureUnit(UNIT_RADIANCE, radiance.name());
  return Run(workspace, radiance.size, GL_RGBA32F, "lighting.vert", "reflection_add.frag",
             lighting);
}

}  // namespace farlight::raster
