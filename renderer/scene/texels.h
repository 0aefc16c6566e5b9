// Conversions between packed texels and linear RGBA.
#pragma once

#include <Eigen/Core>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "renderer/shading/color.h"

namespace farlight {

inline Eigen::Array4f Bytes(uint32_t texel) {
  return Eigen::Array4<uint32_t>(texel & 255, texel >> 8 & 255, texel >> 16 & 255, texel >> 24)
      .cast<int>()
      .cast<float>();
}

inline Eigen::Array4i Rounded(const Eigen::Array4f& positive) {
  return (positive + 0.5f).cast<int>();
}

struct Linear8 {
  static Eigen::Array4f Load(uint32_t texel) { return Bytes(texel) * (1.0f / 255); }
  static uint32_t Store(const Eigen::Array4f& value) {
    const Eigen::Array4<uint32_t> bytes = Rounded(value * 255).cast<uint32_t>();
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | bytes[3] << 24;
  }
};

class Srgb8 {
 public:
  Srgb8() {
    for (int i = 0; i < 256; ++i) linear_[i] = shading::LinearFromSrgb(static_cast<float>(i) / 255);
    for (int i = 0; i <= kSteps; ++i) {
      encoded_[i] = std::lround(255 * shading::SrgbFromLinear(static_cast<float>(i) / kSteps));
    }
  }

  Eigen::Array4f Load(uint32_t texel) const {
    return {linear_[texel & 255], linear_[texel >> 8 & 255], linear_[texel >> 16 & 255],
            static_cast<float>(texel >> 24) * (1.0f / 255)};
  }

  uint32_t Store(const Eigen::Array4f& value) const {
    const Eigen::Array4i step = Rounded(value.min(1) * Eigen::Array4f(kSteps, kSteps, kSteps, 255));
    return encoded_[step[0]] | encoded_[step[1]] << 8 | encoded_[step[2]] << 16 |
           static_cast<uint32_t>(step[3]) << 24;
  }

 private:
  static constexpr int kSteps = 16383;
  std::array<float, 256> linear_{};
  std::array<uint8_t, kSteps + 1> encoded_{};
};

/// 2^exponent, for an exponent from -126 to 127.
inline float PowerOfTwo(int exponent) { return std::bit_cast<float>((exponent + 127) << 23); }

/// Radiance's format, read as most programs do: with no half step added to the mantissas.
inline Eigen::Array4f LoadRgbe(uint32_t texel) {
  const int exponent = static_cast<int>(texel >> 24) - 136;
  return exponent < -126 ? Eigen::Array4f::Zero().eval()
                         : Bytes(texel & 0xffffff) * PowerOfTwo(exponent);
}

/// OpenGL 4.5, section 8.5.2.
struct Rgb9e5 {
  static constexpr float kLargest = 65408;

  static Eigen::Array4f Load(uint32_t texel) {
    return Eigen::Array4<uint32_t>(texel & 511, texel >> 9 & 511, texel >> 18 & 511, 0)
                   .cast<float>() *
               PowerOfTwo(static_cast<int>(texel >> 27) - 24) +
           Eigen::Array4f(0, 0, 0, 1);
  }

  static uint32_t Store(const Eigen::Array4f& value) {
    const Eigen::Array4f clamped = value.min(Eigen::Array4f(kLargest, kLargest, kLargest, 0));
    // A little more than the largest channel, in case its mantissa rounds up to 512.
    const float top = std::max(clamped.head<3>().maxCoeff() * (512.001f / 511.5f), 0x1p-16f);
    const int exponent = (std::bit_cast<int>(top) >> 23) - 127 + 16;
    const Eigen::Array4<uint32_t> m = Rounded(clamped * PowerOfTwo(24 - exponent)).cast<uint32_t>();
    return m[0] | m[1] << 9 | m[2] << 18 | static_cast<uint32_t>(exponent) << 27;
  }
};

}  // namespace farlight
