#include "renderer/raster/refraction_pass.h"

namespace farlight::raster {

void Refract(Workspace& workspace, const GeometryInputs& blended, const GBuffer& gbuffer,
             const Screen& screen, const ShaderInputs& lighting, const gl::Target& radiance) {
  std::vector<const Drawable*> glass;
  std::vector<const Drawable*> solids;
  bool frosted = false;
  for (const Drawable* drawable : blended.drawables) {
    const Features& features = drawable->styles->shaded.features;
    if (Refracts(*drawable)) glass.push_back(drawable);
    if (features.solid) solids.push_back(drawable);
    frosted |= features.frosted;
  }
  if (glass.empty()) return;
  const Extent whole = screen.radiance->size;
  const gl::PooledTarget behind =
      workspace.targets.Acquire(whole, GL_RGBA32F, gl::Target::kWithMips);
  screen.radiance->CopyTo(*behind);
  glTextureParameteri(behind->ToRead(), GL_TEXTURE_MIN_FILTER,
                      frosted ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
  if (frosted) glGenerateTextureMipmap(behind->ToRead());

  const Extent size = radiance.size;
  const gl::PooledTarget exits = workspace.targets.Acquire(size, GL_RGBA32F);
  const gl::PooledTarget depth = workspace.targets.Acquire(size, GL_DEPTH_COMPONENT32F);
  gl::PassState state{.viewport = {0, 0, size.width, size.height},
                      .colors = {exits->ToDraw()},
                      .depth = depth->ToDraw()};
  if (!solids.empty()) {
    const gl::RenderPass pass(state);
    pass.ClearDepth();
    pass.Clear(0, {});
    DrawList(blended.frustum, solids, Purpose::kExits, blended.tolerance_px)
        .Draw(workspace, "exit.frag", "");
  }
  state.colors = {radiance.ToDraw(0, Footprint(blended.frustum, glass))};
  const gl::RenderPass pass(state);
  pass.ClearDepth();
  const ShaderInputs inputs =
      lighting.With({InputOf(UNIT_GBUFFER, *gbuffer.surface), InputOf(UNIT_SCREEN, *screen.gbuffer),
                     InputOf(UNIT_BEHIND, *behind), InputOf(UNIT_EXITS, *exits)});
  DrawList(blended.frustum, glass, Purpose::kShading, blended.tolerance_px)
      .Draw(workspace, "refraction.frag", inputs.Bind());
}

}  // namespace farlight::raster
