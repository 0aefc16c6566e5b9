#pragma once

#include "renderer/core/image.h"
#include "renderer/wide/vectors.h"

namespace FARLIGHT_WIDE {

/// Bilinear, wrapping round and clamped at the poles. @pre It is in the RGB9E5 format.
inline vec3 ReadSky(const void* texels, Extent size, vec2 uv) {
  const int width = size.width;
  const int height = size.height;
  // Counted from one texel before the first.
  const vec2 at(uv.x * static_cast<float>(width) + 0.5f, uv.y * static_cast<float>(height) + 0.5f);
  const Int x = ToIndex(at.x, width);
  const Int y = ToIndex(at.y, height);
  const auto texel = [&](Int index) {
    const auto word = std::bit_cast<Int>(Gather(static_cast<const float*>(texels), index).v);
    return vec3(ToFloat(word & 511), ToFloat(word >> 9 & 511), ToFloat(word >> 18 & 511)) *
           std::bit_cast<Floats>(((word >> 27 & 31) + (127 - 24)) << 23);
  };
  const auto along = [&](Int row) {
    return mix(texel(row * width + (x > 0 ? x : width) - 1),
               texel(row * width + (x < width ? x : 0)), at.x - ToFloat(x));
  };
  return mix(along(y > 0 ? y - 1 : y), along(y < height ? y : y - 1), at.y - ToFloat(y));
}

}  // namespace FARLIGHT_WIDE
