#pragma once

#include <algorithm>
#include <atomic>
#include <list>
#include <memory>

#include "renderer/gl/target.h"

namespace farlight::gl {

/// An image on its way from the device. Its pixels are valid once a later Fence has been passed.
struct Download {
  Image image;
  GLuint buffer = 0;
  char* mapped = nullptr;
};

/// Copies textures into mapped buffers, without waiting. Images point straight into the buffers,
/// and may be dropped on any thread, but not after this object.
class Readback {
 public:
  /// `writable` lets it copy targets that are in memory.
  explicit Readback(bool writable) : writable_(writable) {}

  Download Allocate(Extent size, PixelFormat format);

  /// Copies part of a texture into the image, with its corner at (x, y).
  static void Copy(const Target& target, const Rect& from, const Download& to, int x, int y);

  /// Frees idle buffers until those that remain have at most this many bytes.
  void Trim(size_t bytes);

  bool lending() const {
    return std::ranges::any_of(slots_, [](const Slot& slot) { return slot.busy.load(); });
  }

 private:
  struct Slot {
    Buffer buffer;
    size_t bytes = 0;
    void* mapped = nullptr;
    std::atomic<bool> busy = false;
  };

  bool writable_;
  std::list<Slot> slots_;  // The most recently used is first.
};

/// Marks a point in the device's work.
class Fence {
 public:
  Fence();
  /// Returns when the device has done all that came before the fence.
  void Wait() const;

 private:
  std::unique_ptr<std::remove_pointer_t<GLsync>, PFNGLDELETESYNCPROC> sync_;
};

}  // namespace farlight::gl
