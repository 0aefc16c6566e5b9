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
  /// A rectangle texture or, if `layers` is not 0, a 2D array.
  PooledTarget Acquire(Extent size, GLenum format, int layers = 0);

  /// Frees the targets that are not on loan, least recently used first, until those that remain
  /// have at most this many pixels.
  void Trim(size_t pixels);

 private:
  std::vector<PooledTarget> targets_;  // The most recently used is last.
};

}  // namespace farlight::gl
