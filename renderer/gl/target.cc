#include "renderer/gl/target.h"

#include <algorithm>
#include <bit>
#include <new>

#include "renderer/core/error.h"

namespace farlight::gl {
namespace {

constexpr size_t kCacheLine = 64;

struct Layout {
  GLenum channels;
  GLenum type;
  size_t bytes;
};

Layout LayoutOf(GLenum format) {
  switch (format) {
    case GL_RGBA8:
      return {GL_RGBA, GL_UNSIGNED_BYTE, 4};
    case GL_R32F:
      return {GL_RED, GL_FLOAT, 4};
    case GL_RG32F:
      return {GL_RG, GL_FLOAT, 8};
    case GL_RGBA32F:
      return {GL_RGBA, GL_FLOAT, 16};
    case GL_R32UI:
      return {GL_RED_INTEGER, GL_UNSIGNED_INT, 4};
    case GL_RGBA32UI:
      return {GL_RGBA_INTEGER, GL_UNSIGNED_INT, 16};
    case GL_DEPTH_COMPONENT32F:
      return {GL_DEPTH_COMPONENT, GL_FLOAT, 4};
    default:
      Fail(ErrorCode::kInternal, "a target has the format {:#x}", format);
  }
}

Rect FromCorners(int left, int top, int right, int bottom) {
  return {left, top, right - left, bottom - top};
}

Rect Union(const Rect& a, const Rect& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return FromCorners(std::min(a.x, b.x), std::min(a.y, b.y), std::max(a.x + a.width, b.x + b.width),
                     std::max(a.y + a.height, b.y + b.height));
}

Rect Intersection(const Rect& a, const Rect& b) {
  return FromCorners(std::max(a.x, b.x), std::max(a.y, b.y), std::min(a.x + a.width, b.x + b.width),
                     std::min(a.y + a.height, b.y + b.height));
}

}  // namespace

Target::Target(Extent extent, GLenum internal_format, int layer_count)
    : size(extent), format(internal_format), layers(layer_count), stale_(std::max(layers, 1)) {}

GLuint Target::Name() const {
  if (texture_.name() == 0) {
    const auto levels =
        static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(size.width, size.height))));
    texture_ = layers == kWithMips ? MakeTexture(GL_TEXTURE_2D, size, format, levels)
               : layers == 0       ? MakeTexture(GL_TEXTURE_RECTANGLE, size, format)
                                   : MakeTexture(GL_TEXTURE_2D_ARRAY, size, format, layers);
  }
  return texture_.name();
}

void Target::Upload(GLuint texture, const Rect& rect) const {
  const auto [channels, type, bytes] = LayoutOf(format);
  const char* first = Memory() + (size_t{1} * rect.y * size.width + rect.x) * bytes;
  glPixelStorei(GL_UNPACK_ROW_LENGTH, size.width);
  layers > 0 ? glTextureSubImage3D(texture, 0, rect.x, rect.y, 0, rect.width, rect.height, layers,
                                   channels, type, first)
             : glTextureSubImage2D(texture, 0, rect.x, rect.y, rect.width, rect.height, channels,
                                   type, first);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

GLuint Target::ToRead() const {
  if (texture_stale_) {
    ToChange();
    Upload(Name(), whole());
    texture_stale_ = false;
  }
  return Name();
}

GLuint Target::ToDraw() const {
  const GLuint texture = ToRead();
  std::ranges::fill(stale_, whole());
  return texture;
}

GLuint Target::ToDraw(int layer, const Rect& rect) const {
  if (texture_stale_ && !rect.empty()) {
    ToChange();
    Upload(Name(), rect);
  }
  stale_.at(layer) = Union(stale_.at(layer), rect);
  return Name();
}

void Target::CopyTo(const Target& other) const {
  if (texture_stale_) {
    ToChange();
    return Upload(other.ToDraw(), whole());
  }
  glCopyImageSubData(Name(), GL_TEXTURE_RECTANGLE, 0, 0, 0, 0, other.ToDraw(), GL_TEXTURE_2D, 0, 0,
                     0, 0, size.width, size.height, 1);
}

// The system provides only the pages that are used, so layers that are never fetched cost nothing.
char* Target::Memory() const {
  const size_t lines = size.area() * stale_.size() * LayoutOf(format).bytes / kCacheLine + 2;
  if (!memory_)
    memory_.reset(static_cast<char*>(std::aligned_alloc(kCacheLine, lines * kCacheLine)));
  if (!memory_) throw std::bad_alloc();
  return memory_.get();
}

const void* Target::Fetch(int layer, const Rect& rect) const {
  const Rect part = Intersection(stale_.at(layer), rect);
  if (part.empty()) return Memory();
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  ReadPixels(texture_.name(), format, layers > 0 ? layer : -1, part, size.width, part.x, part.y,
             Memory() + layer * size.area() * LayoutOf(format).bytes);
  if (part == stale_[layer]) stale_[layer] = {};
  return Memory();
}

void Target::Discard() const {
  std::ranges::fill(stale_, Rect{});
  texture_stale_ = false;
}

void* Target::ToFill() const {
  Discard();
  texture_stale_ = true;
  return Memory();
}

void* Target::ToChange() const {
  for (int layer = 0; layer < std::ssize(stale_); ++layer) Fetch(layer, whole());
  return ToFill();
}

void ReadPixels(GLuint texture, GLenum format, int layer, const Rect& from, int width, int x, int y,
                void* pixels) {
  const auto [channels, type, bytes] = LayoutOf(format);
  const auto source = Create<Framebuffer>(glCreateFramebuffers);
  const GLenum place = channels == GL_DEPTH_COMPONENT ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
  layer < 0 ? glNamedFramebufferTexture(source.name(), place, texture, 0)
            : glNamedFramebufferTextureLayer(source.name(), place, texture, 0, layer);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, source.name());
  glPixelStorei(GL_PACK_ROW_LENGTH, width);
  glPixelStorei(GL_PACK_SKIP_PIXELS, x);
  glPixelStorei(GL_PACK_SKIP_ROWS, y);
  glReadPixels(from.x, from.y, from.width, from.height, channels, type, pixels);
}

}  // namespace farlight::gl
