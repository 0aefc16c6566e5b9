#pragma once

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

/// Colour has a fourth, unused channel because that is what devices read back fastest.
enum class PixelFormat { kRgbx8, kRgbx32f, kR32f, kR32u };

constexpr size_t BytesPerPixel(PixelFormat format) {
  return format == PixelFormat::kRgbx32f ? 16 : 4;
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
};

}  // namespace farlight
