#pragma once

#include <memory>
#include <vector>

#include "renderer/gl/target.h"

namespace farlight::gl {

/// A target on loan, with undefined contents. It goes back when the last copy is dropped.
using PooledTarget = std::shared_ptr<const Target>;

class TargetPool {
 public:
  PooledTarget Acquire(Extent size, GLenum format, int layers = 0);

  /// Frees the targets that are not on loan, least recently used first, until those that remain
  /// have at most this many pixels.
  void Trim(size_t pixels);

 private:
  std::vector<PooledTarget> targets_;  // The most recently used is last.
};

}  // namespace farlight::gl
