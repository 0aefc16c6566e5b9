#include "renderer/gl/handle.h"

#include "renderer/gl/device.h"

namespace farlight::gl {

Texture MakeTexture(Extent size, GLenum format, int levels, int layers) {
  GLuint name = 0;
  glCreateTextures(layers == 0 ? GL_TEXTURE_2D : GL_TEXTURE_2D_ARRAY, 1, &name);
  Texture texture(name);
  if (layers == 0) {
    glTextureStorage2D(name, levels, format, size.width, size.height);
  } else {
    glTextureStorage3D(name, levels, format, size.width, size.height, layers);
  }
  CheckErrors();
  const bool integer = format == GL_R32UI || format == GL_RG32UI || format == GL_RGBA32UI;
  glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, integer ? GL_NEAREST : GL_LINEAR);
  glTextureParameteri(name, GL_TEXTURE_MAG_FILTER, integer ? GL_NEAREST : GL_LINEAR);
  glTextureParameteri(name, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTextureParameteri(name, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

}  // namespace farlight::gl
