#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace farlight {

struct Extent {
  int width = 0;
  int height = 0;

  size_t area() const { return static_cast<size_t>(width) * height; }
  bool operator==(const Extent&) const = default;
};

/// In pixels, with row 0 first in memory.
struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  bool empty() const { return width <= 0 || height <= 0; }
  bool operator==(const Rect&) const = default;
};

/// Some have a fourth, unused channel because that is what devices read back fastest.
enum class PixelFormat { kRgbx8, kRgbx32f, kR32f, kR32u, kRg32f, kRgb32f, kRgba8 };

constexpr size_t BytesPerPixel(PixelFormat format) {
  return std::array{4, 16, 4, 4, 8, 12, 4}.at(static_cast<size_t>(format));
}

/// Immutable pixels, top row first, with no padding. Copies share them, on any thread.
struct Image {
  Extent size;
  PixelFormat format = PixelFormat::kRgbx8;
  std::shared_ptr<const void> pixels;

  template <typename Sample>
  const Sample* samples() const {
    return static_cast<const Sample*>(pixels.get());
  }

  /// Gives the image new, undefined pixels, and returns them for filling in.
  template <typename Pixel>
  Pixel* Allocate(Extent new_size, PixelFormat new_format) {
    void* memory = ::operator new(new_size.area() * BytesPerPixel(new_format));
    *this = {new_size, new_format, {memory, [](void* old) { ::operator delete(old); }}};
    return static_cast<Pixel*>(memory);
  }
};

}  // namespace farlight
