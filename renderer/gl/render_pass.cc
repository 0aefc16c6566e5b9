#include "renderer/gl/render_pass.h"

namespace farlight::gl {
namespace {

void Switch(GLenum capability, bool on) { (on ? glEnable : glDisable)(capability); }

}  // namespace

RenderPass::RenderPass(const PassState& state) {
  const GLuint name = framebuffer_.name();
  const auto attach = [&](GLenum place, GLuint texture) {
    if (state.layer >= 0)
      return glNamedFramebufferTextureLayer(name, place, texture, 0, state.layer);
    glNamedFramebufferTexture(name, place, texture, 0);
  };
  std::vector<GLenum> attachments;
  for (const GLuint texture : state.colors) {
    attachments.push_back(GL_COLOR_ATTACHMENT0 + attachments.size());
    attach(attachments.back(), texture);
  }
  glNamedFramebufferDrawBuffers(name, static_cast<GLsizei>(attachments.size()), attachments.data());
  if (state.depth != 0) attach(GL_DEPTH_ATTACHMENT, state.depth);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, name);

  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glViewport(state.viewport.x, state.viewport.y, state.viewport.width, state.viewport.height);
  Switch(GL_SCISSOR_TEST, state.scissor.has_value());
  if (const auto& rect = state.scissor) glScissor(rect->x, rect->y, rect->width, rect->height);
  Switch(GL_DEPTH_TEST, state.depth != 0);
  glDepthFunc(state.depth_test);
  glDepthMask(state.depth_write ? GL_TRUE : GL_FALSE);
  Switch(GL_DEPTH_CLAMP, state.depth_clamp);
  Switch(GL_POLYGON_OFFSET_FILL, state.slope_bias != 0);
  glPolygonOffset(-state.slope_bias, 0);
  Switch(GL_BLEND, !state.blends.empty());
  for (GLuint i = 0; i < state.blends.size(); ++i) {
    const Blend& blend = state.blends[i];
    glBlendFunci(i, blend.source, blend.destination);
  }
  Switch(GL_COLOR_LOGIC_OP, state.bitwise_or);
  glLogicOp(GL_OR);
  glDisable(GL_CULL_FACE);
  glDisable(GL_DITHER);
}

void RenderPass::ClearDepth() const {
  const float farthest = 0;
  glClearNamedFramebufferfv(framebuffer_.name(), GL_DEPTH, 0, &farthest);
}

void RenderPass::Clear(int index, std::array<float, 4> value) const {
  glClearNamedFramebufferfv(framebuffer_.name(), GL_COLOR, index, value.data());
}

void RenderPass::ClearInteger(int index) const {
  const std::array<GLuint, 4> zero{};
  glClearNamedFramebufferuiv(framebuffer_.name(), GL_COLOR, index, zero.data());
}

}  // namespace farlight::gl
