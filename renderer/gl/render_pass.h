#pragma once

#include <array>
#include <optional>
#include <vector>

#include "renderer/gl/handle.h"

namespace farlight::gl {

/// A rule such as glBlendFunc takes.
struct Blend {
  GLenum source = GL_ONE;
  GLenum destination = GL_ZERO;
};

struct PassState {
  Rect viewport;
  std::optional<Rect> scissor = {};
  std::vector<GLuint> colors = {};  ///< Textures.
  std::vector<Blend> blends = {};   ///< For each of them, or empty for none.
  bool bitwise_or = false;          ///< In place of replacing, for integer textures.
  GLuint depth = 0;
  int layer = -1;                  ///< If the textures are arrays.
  GLenum depth_test = GL_GREATER;  ///< Depth is reversed: 1 is nearest, 0 farthest.
  bool depth_write = true;
  bool depth_clamp = false;
  float slope_bias = 0;  ///< Pushes depth away by this many pixels' worth of its slope.
};

/// Directs drawing to some textures while it lives. It sets all the fixed state that any pass
/// uses, so none depends on the pass before.
class RenderPass {
 public:
  explicit RenderPass(const PassState& state);

  void ClearDepth() const;
  void Clear(int index, std::array<float, 4> value) const;
  void ClearInteger(int index) const;

 private:
  Framebuffer framebuffer_ = Create<Framebuffer>(glCreateFramebuffers);
};

}  // namespace farlight::gl
