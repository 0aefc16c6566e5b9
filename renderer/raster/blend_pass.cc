#include "renderer/raster/blend_pass.h"

namespace farlight::raster {
namespace {

// A null value is zero. On llvmpipe this is far cheaper than a scissored clear, which is a draw.
void Fill(const gl::Target& target, const Rect& rect, GLenum channels, GLenum type,
          const void* value) {
  glClearTexSubImage(target.ToDraw(0, rect), 0, rect.x, rect.y, 0, rect.width, rect.height,
                     std::max(target.layers, 1), channels, type, value);
}

}  // namespace

BlendPass::BlendPass(Workspace& workspace, const GeometryInputs& blended, const GBuffer& gbuffer)
    : workspace_(workspace),
      gbuffer_(gbuffer),
      draws_(blended.frustum, blended.drawables, Purpose::kShading, blended.tolerance_px, {},
             blended.look),
      rect_(Footprint(blended.frustum, blended.drawables)) {
  if (rect_.empty()) return;
  const Extent size = blended.frustum.size;
  layers_ = workspace.targets.Acquire(size, GL_R32UI, BLEND_LAYERS);
  sum_ = workspace.targets.Acquire(size, GL_RGBA32F);
  clear_ = workspace.targets.Acquire(size, GL_RGBA32F);
  const std::array<float, 4> all{1, 1, 1, 1};
  Fill(*sum_, rect_, GL_RGBA, GL_FLOAT, nullptr);
  Fill(*clear_, rect_, GL_RGBA, GL_FLOAT, all.data());
  Fill(*layers_, rect_, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
  gl::PassState state = State();
  state.colors = {gbuffer.surface->ToDraw(0, rect_)};
  state.bitwise_or = true;
  const gl::RenderPass pass(state);
  glBindImageTexture(0, layers_->ToDraw(), 0, GL_TRUE, 0, GL_READ_WRITE, GL_R32UI);
  draws_.Draw(workspace, "blend_layers.frag", "");
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

gl::PassState BlendPass::State() const {
  const Extent size = gbuffer_.depth->size;
  return {.viewport = {0, 0, size.width, size.height},
          .scissor = rect_,
          .depth = gbuffer_.depth->ToRead(),
          .depth_test = GL_GEQUAL,
          .depth_write = false};
}

void BlendPass::Shade(const ShaderInputs& lighting) const {
  if (rect_.empty()) return;
  gl::PassState state = State();
  state.colors = {sum_->ToDraw(0, rect_), clear_->ToDraw(0, rect_)};
  state.blends = {{GL_ONE, GL_ONE}, {GL_ZERO, GL_SRC_COLOR}};
  const gl::RenderPass pass(state);
  glBindTextureUnit(UNIT_BLEND_LAYERS, layers_->ToRead());
  draws_.Draw(workspace_, "blend_shade.frag", lighting.Bind());
}

void BlendPass::Composite(const gl::Target& radiance) const {
  if (rect_.empty()) return;
  RunPixels(workspace_, PixelShader::kCompositeLayers,
            {.images = {InputOf(UNIT_BLEND_SUM, *sum_, rect_),
                        InputOf(UNIT_BLEND_CLEAR, *clear_, rect_)}},
            {.texels = &radiance, .changed = rect_});
}

}  // namespace farlight::raster
