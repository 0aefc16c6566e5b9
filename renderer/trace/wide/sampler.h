#pragma once

#include "renderer/trace/wide/geometry.h"

namespace FARLIGHT_WIDE {

/// Four numbers, each from 0 to just under 1. The pair is spread best.
struct Draws {
  vec2 pair;
  Float third;
  Float fourth;
};

inline Words Mixed(Words x) {
  x = (x ^ x >> 16) * 0x21f0aaadU;
  x = (x ^ x >> 15) * 0x735a2d97U;
  return x ^ x >> 15;
}

inline Words Reversed(Words x) {
  x = (x >> 1 & 0x55555555U) | (x & 0x55555555U) << 1;
  x = (x >> 2 & 0x33333333U) | (x & 0x33333333U) << 2;
  x = (x >> 4 & 0x0f0f0f0fU) | (x & 0x0f0f0f0fU) << 4;
  x = (x >> 8 & 0x00ff00ffU) | (x & 0x00ff00ffU) << 8;
  return x >> 16 | x << 16;
}

/// Each bit depends only on those below it (Laine and Karras 2011).
inline Words Scrambled(Words x, Words seed) {
  x += seed;
  x ^= x * 0x6c50b47cU;
  x ^= x * 0xb82f1e52U;
  x ^= x * 0xc7afe638U;
  return x ^ x * 0x8d22f6e6U;
}

/// Sobol's direction numbers, with their bits reversed, for the polynomials x + 1, x^2 + x + 1 and
/// x^3 + x + 1, from Joe and Kuo's starting values.
inline constexpr auto kDirections = [] {
  std::array<std::array<uint32_t, 4>, 32> v{{{1, 1, 1, 1}, {2, 3, 3, 3}, {4, 5, 6, 4}}};
  for (size_t i = 3; i < v.size(); ++i) {
    v[i] = {1U << i, v[i - 1][1] ^ v[i - 1][1] << 1, v[i - 1][2] ^ v[i - 2][2] ^ v[i - 2][2] << 2,
            v[i - 2][3] ^ v[i - 3][3] ^ v[i - 3][3] << 3};
  }
  return v;
}();

/// The random numbers of paths: four-dimensional Sobol points, shuffled and Owen-scrambled by
/// hashing (Burley 2020). Each stream is well spread over a pixel's samples, and independent of
/// every other stream and pixel.
struct Sampler {
  static Sampler For(uint32_t key, Words pixel, Words sample) {
    return {Mixed(Mixed(pixel) ^ key), Reversed(sample)};
  }

  /// `bits` are enough to number the pixel's samples. Numbers past the first `kCount` are 0.
  template <uint32_t kCount = 4>
  [[gnu::noinline]] Draws Draw(uint32_t stream, int bits) const {
    const Words hash = Mixed(seed + stream * 0x9e3779b9U);
    std::array<Words, 4> point{};
    auto index = std::bit_cast<Int>(Scrambled(reversed_sample, hash));
    for (int bit = 0; bit < bits; ++bit, index <<= 1) {
      const auto set = std::bit_cast<Words>(index >> 31);
#pragma GCC unroll 4
      for (uint32_t k = 0; k < kCount; ++k) point[k] ^= set & kDirections[bit][k];
    }
    const auto unit = [&](uint32_t k) -> Float {
      if (k >= kCount) return 0;
      return ToFloat(
                 std::bit_cast<Int>(Reversed(Scrambled(point[k], Mixed(hash + (k + 1)))) >> 8)) *
             0x1p-24f;
    };
    return {{unit(0), unit(1)}, unit(2), unit(3)};
  }

  Words seed;
  Words reversed_sample;
};

}  // namespace FARLIGHT_WIDE
