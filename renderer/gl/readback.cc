#include "renderer/gl/readback.h"

#include <algorithm>
#include <cstring>

#include "renderer/core/error.h"
#include "renderer/gl/context.h"

namespace farlight::gl {

Download Readback::Allocate(Extent size, PixelFormat format) {
  const size_t bytes = size.area() * BytesPerPixel(format);
  auto found = std::find_if(slots_.begin(), slots_.end(),
                            [&](const Slot& slot) { return slot.bytes == bytes && !slot.busy; });
  if (found == slots_.end()) {
    const GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT |
                              (writable_ ? GL_MAP_WRITE_BIT : 0);
    auto buffer = Create<Buffer>(glCreateBuffers);
    const auto length = static_cast<GLsizeiptr>(bytes);
    glNamedBufferStorage(buffer.name(), length, nullptr, access | GL_CLIENT_STORAGE_BIT);
    void* mapped = glMapNamedBufferRange(buffer.name(), 0, length, access);
    CheckErrors();
    found = slots_.emplace(slots_.begin());
    found->buffer = std::move(buffer);
    found->bytes = bytes;
    found->mapped = mapped;
  }
  slots_.splice(slots_.begin(), slots_, found);
  Slot* slot = &*found;
  slot->busy = true;
  const auto release = [slot](const void* /*pixels*/) { slot->busy = false; };
  return {{size, format, {slot->mapped, release}},
          slot->buffer.name(),
          static_cast<char*>(slot->mapped)};
}

void Readback::Copy(const Target& target, const Rect& from, const Download& to, int x, int y) {
  if (target.in_memory()) {
    const size_t bytes = BytesPerPixel(to.image.format);
    const auto* source = static_cast<const char*>(target.Fetch(0, from));
    for (size_t row = 0; row < static_cast<size_t>(from.height); ++row) {
      std::memcpy(to.mapped + ((y + row) * to.image.size.width + x) * bytes,
                  source + ((from.y + row) * target.size.width + from.x) * bytes,
                  from.width * bytes);
    }
    return;
  }
  const GLuint texture = target.ToRead();
  glBindBuffer(GL_PIXEL_PACK_BUFFER, to.buffer);
  ReadPixels(texture, target.format, -1, from, to.image.size.width, x, y, nullptr);
}

void Readback::Trim(size_t bytes) {
  size_t kept = 0;
  slots_.remove_if([&](const Slot& slot) { return !slot.busy && (kept += slot.bytes) > bytes; });
}

Fence::Fence() : sync_(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), glDeleteSync) { glFlush(); }

void Fence::Wait() const {
  GLenum status = GL_TIMEOUT_EXPIRED;
  while (status == GL_TIMEOUT_EXPIRED) status = glClientWaitSync(sync_.get(), 0, 1'000'000'000);
  if (glGetGraphicsResetStatus() != GL_NO_ERROR) throw ContextLost();
  if (status == GL_WAIT_FAILED)
    Fail(ErrorCode::kInternal, "the graphics device did not finish a frame");
}

}  // namespace farlight::gl
