#include "renderer/gl/handle.h"

#include "renderer/gl/context.h"

namespace farlight::gl {

Texture MakeTexture(GLenum kind, Extent size, GLenum format, int count) {
  GLuint name = 0;
  glCreateTextures(kind, 1, &name);
  Texture texture(name);
  if (kind == GL_TEXTURE_2D_ARRAY) {
    glTextureStorage3D(name, 1, format, size.width, size.height, count);
  } else {
    glTextureStorage2D(name, count, format, size.width, size.height);
  }
  CheckErrors();
  const bool exact = format == GL_R32UI || format == GL_RGBA32UI || format == GL_DEPTH_COMPONENT32F;
  glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, exact ? GL_NEAREST : GL_LINEAR);
  glTextureParameteri(name, GL_TEXTURE_MAG_FILTER, exact ? GL_NEAREST : GL_LINEAR);
  glTextureParameteri(name, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTextureParameteri(name, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

}  // namespace farlight::gl
