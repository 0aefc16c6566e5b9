#pragma once

#include <glad/gl.h>

#include <span>
#include <utility>

#include "renderer/core/image.h"
#include "renderer/core/metrics.h"

namespace farlight::gl {

/// Sole owner of one GL object.
template <void (*Delete)(GLuint)>
class Handle {
 public:
  Handle() = default;
  explicit Handle(GLuint name) : name_(name) {
    if (name_ != 0) metrics::gl_objects.Add();
  }
  Handle(Handle&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }
  ~Handle() {
    if (name_ == 0) return;
    Delete(name_);
    metrics::gl_objects.Add(-1);
  }

  GLuint name() const { return name_; }

 private:
  GLuint name_ = 0;
};

inline void DeleteBuffer(GLuint name) { glDeleteBuffers(1, &name); }
inline void DeleteTexture(GLuint name) { glDeleteTextures(1, &name); }
inline void DeleteSampler(GLuint name) { glDeleteSamplers(1, &name); }
inline void DeleteFramebuffer(GLuint name) { glDeleteFramebuffers(1, &name); }
inline void DeleteVertexArray(GLuint name) { glDeleteVertexArrays(1, &name); }
inline void DeleteShader(GLuint name) { glDeleteShader(name); }
inline void DeleteProgram(GLuint name) { glDeleteProgram(name); }

using Buffer = Handle<DeleteBuffer>;
using Texture = Handle<DeleteTexture>;
using Sampler = Handle<DeleteSampler>;
using Framebuffer = Handle<DeleteFramebuffer>;
using VertexArray = Handle<DeleteVertexArray>;
using Shader = Handle<DeleteShader>;
using Program = Handle<DeleteProgram>;

/// Calls a function such as glCreateBuffers for one object.
template <typename HandleType>
HandleType Create(void (*create)(GLsizei, GLuint*)) {
  GLuint name = 0;
  create(1, &name);
  return HandleType(name);
}

template <typename T>
Buffer MakeBuffer(std::span<const T> contents) {
  auto buffer = Create<Buffer>(glCreateBuffers);
  glNamedBufferStorage(buffer.name(), contents.size_bytes(), contents.data(), 0);
  return buffer;
}

/// `count` is the levels of a GL_TEXTURE_2D or the layers of a GL_TEXTURE_2D_ARRAY. It clamps at
/// its edges, and filters bilinearly unless it holds integers or depths.
///
/// Use GL_TEXTURE_RECTANGLE for what is read texel by texel: from any other kind, llvmpipe looks up
/// the level's address and size for each lane of each read.
Texture MakeTexture(GLenum kind, Extent size, GLenum format, int count = 1);

}  // namespace farlight::gl
