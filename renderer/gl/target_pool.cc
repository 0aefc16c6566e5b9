#include "renderer/gl/target_pool.h"

#include <algorithm>
#include <bit>

namespace farlight::gl {

PooledTarget TargetPool::Acquire(Extent size, GLenum format, int layers) {
  const auto found =
      std::find_if(targets_.rbegin(), targets_.rend(), [&](const PooledTarget& target) {
        return target.use_count() == 1 && target->size == size && target->format == format &&
               target->layers == layers;
      });
  if (found == targets_.rend()) {
    const auto levels =
        static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(size.width, size.height))));
    Texture texture = layers == kWithMips ? MakeTexture(GL_TEXTURE_2D, size, format, levels)
                      : layers == 0       ? MakeTexture(GL_TEXTURE_RECTANGLE, size, format)
                                          : MakeTexture(GL_TEXTURE_2D_ARRAY, size, format, layers);
    targets_.push_back(std::make_shared<Target>(Target{std::move(texture), size, format, layers}));
  } else {
    std::rotate(targets_.rbegin(), found, found + 1);
  }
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
