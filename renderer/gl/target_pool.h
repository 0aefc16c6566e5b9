#pragma once

#include <memory>
#include <vector>

#include "renderer/gl/handle.h"

namespace farlight::gl {

struct Target {
  Texture texture;
  Extent size;
  GLenum format = 0;
  int layers = 0;

  GLuint name() const { return texture.name(); }
};

/// A texture on loan, with undefined contents. It goes back when the last copy is dropped.
using PooledTarget = std::shared_ptr<const Target>;

class TargetPool {
 public:
  static constexpr int kWithMips = -1;

  /// A rectangle texture if `layers` is 0, a 2D one if it is kWithMips, and else an array.
  PooledTarget Acquire(Extent size, GLenum format, int layers = 0);

  /// Frees the targets that are not on loan, least recently used first, until those that remain
  /// have at most this many pixels.
  void Trim(size_t pixels);

 private:
  std::vector<PooledTarget> targets_;  // The most recently used is last.
};

}  // namespace farlight::gl
