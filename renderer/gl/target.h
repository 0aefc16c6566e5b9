#pragma once

#include <memory>
#include <vector>

#include "renderer/gl/handle.h"

namespace farlight::gl {

/// An image that both the driver and our own code may read and write. Each has its own copy, which
/// is made when it is first asked for, and is brought up to date only where it has to be.
class Target {
 public:
  static constexpr int kWithMips = -1;

  /// A rectangle texture if `layer_count` is 0, a 2D one if it is kWithMips, and else an array.
  /// Its contents are undefined.
  Target(Extent extent, GLenum internal_format, int layer_count = 0);

  GLuint ToRead() const;
  GLuint ToDraw() const;
  /// For a draw that reads and changes nothing else.
  GLuint ToDraw(int layer, const Rect& rect) const;
  /// To the driver's copy of another of its size and format. @pre This is flat, and that has mips.
  void CopyTo(const Target& other) const;

  /// All the layers, of which only this part is sure to be up to date. It waits for the driver.
  const void* Fetch(int layer, const Rect& rect) const;
  /// For writing all of it.
  void* ToFill() const;
  /// For changing it.
  void* ToChange() const;

  /// Makes the contents undefined, so that none are copied.
  void Discard() const;

  /// Whether our own code has written it since the driver last had all of it.
  bool in_memory() const { return texture_stale_; }
  Rect whole() const { return {0, 0, size.width, size.height}; }

  Extent size;
  GLenum format;
  int layers;

 private:
  GLuint Name() const;
  char* Memory() const;
  void Upload(GLuint texture, const Rect& rect) const;

  mutable Texture texture_;
  mutable bool texture_stale_ = false;
  mutable std::unique_ptr<char, void (*)(void*)> memory_{nullptr, std::free};
  mutable std::vector<Rect> stale_;  // Of memory, for each layer. There the texture is never stale.
};

/// Reads from a texture's layer, or -1 if it has none, to where the pack buffer or `pixels` says.
/// The rectangle's corner goes to (x, y) of an image that is `width` wide.
void ReadPixels(GLuint texture, GLenum format, int layer, const Rect& from, int width, int x, int y,
                void* pixels);

}  // namespace farlight::gl
