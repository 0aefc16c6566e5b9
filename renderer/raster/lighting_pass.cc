#include "renderer/raster/lighting_pass.h"

namespace farlight::raster {

gl::PooledTarget ShadeGBuffer(Workspace& workspace, const GBuffer& gbuffer,
                              const Lighting& lighting, Shading shading) {
  gl::PooledTarget radiance = workspace.targets.Acquire(gbuffer.surface->size, GL_RGBA32F);
  // The G-buffer comes first, as it is ready before the shadow maps are.
  ShaderInputs inputs{
      lighting.inputs.switches, lighting.inputs.lights, {InputOf(UNIT_GBUFFER, *gbuffer.surface)}};
  inputs.switches.SKY_ONLY = shading != Shading::kPbr;
  if (shading == Shading::kPbr) inputs = inputs.With(lighting.inputs.images);
  inputs = inputs.With(lighting.sky);
  if (gbuffer.emission) inputs.images.push_back(InputOf(UNIT_EMISSION, *gbuffer.emission));
  inputs.switches.EMISSION = gbuffer.emission != nullptr;
  RunPixels(workspace, PixelShader::kLightPixel, inputs, {radiance.get()});
  return radiance;
}

void ShadeForward(Workspace& workspace, const GeometryInputs& opaque, const GBuffer& gbuffer,
                  const Lighting& lighting, const gl::Target& radiance) {
  std::vector<const Drawable*> forward;
  for (const Drawable* drawable : opaque.drawables) {
    const Features& features = drawable->styles->shaded.features;
    if (features.layered || !features.shadowed || opaque.look.shading != Shading::kPbr)
      forward.push_back(drawable);
  }
  if (forward.empty()) return;
  const gl::RenderPass pass({.viewport = radiance.whole(),
                             .colors = {radiance.ToDraw(0, Footprint(opaque.frustum, forward))},
                             .depth = gbuffer.depth->ToRead(),
                             .depth_test = GL_EQUAL,
                             .depth_write = false});
  DrawList(opaque.frustum, forward, Purpose::kShading, opaque.tolerance_px, {}, opaque.look)
      .Draw(workspace, "forward.frag", lighting.inputs.Bind());
}

gl::PooledTarget ListLights(Workspace& workspace, const GBuffer& gbuffer,
                            const Lighting& lighting) {
  const Extent size{(gbuffer.surface->size.width + TILE_SIDE - 1) / TILE_SIDE,
                    (gbuffer.surface->size.height + TILE_SIDE - 1) / TILE_SIDE};
  gl::PooledTarget lists = workspace.targets.Acquire(size, GL_RGBA32UI);
  RunPixels(workspace, PixelShader::kListTileLights,
            lighting.inputs.With({InputOf(UNIT_GBUFFER, *gbuffer.surface)}), {lists.get()});
  return lists;
}

void AddRadiance(Workspace& workspace, const gl::Target& more, const gl::Target& total) {
  RunPixels(workspace, PixelShader::kAddLight, {.images = {InputOf(UNIT_RADIANCE, more)}},
            {.texels = &total, .changed = total.whole()});
}

}  // namespace farlight::raster
