#include "renderer/gl/target_pool.h"

#include <algorithm>

namespace farlight::gl {

PooledTarget TargetPool::Acquire(Extent size, GLenum format, int layers) {
  const auto found =
      std::find_if(targets_.rbegin(), targets_.rend(), [&](const PooledTarget& target) {
        return target.use_count() == 1 && target->size == size && target->format == format &&
               target->layers == layers;
      });
  if (found == targets_.rend()) {
    targets_.push_back(std::make_shared<Target>(size, format, layers));
  } else {
    std::rotate(targets_.rbegin(), found, found + 1);
  }
  targets_.back()->Discard();
  return targets_.back();
}

void TargetPool::Trim(size_t pixels) {
  size_t kept = 0;
  for (auto target = targets_.rbegin(); target != targets_.rend(); ++target) {
    kept += (*target)->size.area() * std::max((*target)->layers, 1);
    if (kept > pixels && target->use_count() == 1) target->reset();
  }
  std::erase(targets_, nullptr);
}

}  // namespace farlight::gl
