#pragma once

#include <array>
#include <cstdint>

#include "renderer/trace/vectors.h"

namespace farlight::trace {

/// The random numbers of one path: four-dimensional Sobol points, shuffled and Owen-scrambled by
/// hashing (Burley 2020). Each stream is well spread over a pixel's samples, and independent of
/// every other stream and pixel.
class Sampler {
 public:
  Sampler(uint64_t key, uint64_t pixel, uint32_t index)
      : seed_(Mix(key + Mix(pixel << 16 | index >> 16))), reversed_index_(Reversed(index)) {}

  /// Each is from 0 to just under 1. The first two are spread best.
  vec4 Draw(uint64_t stream) const {
    const uint64_t hash = Mix(seed_ + stream);
    const auto low = static_cast<uint32_t>(hash);
    const auto high = static_cast<uint32_t>(hash >> 32);
    const uint32_t shuffled = Scrambled(reversed_index_, low);
    const Words point = kPoints[0][shuffled >> 24] ^ kPoints[1][shuffled >> 16 & 255];
    const Words seeds = (Words{high, high >> 11 ^ low << 7, high << 13 ^ low >> 9, ~high + (low >> 16)}) * 0x9e3779b1U;
    const Words bits = Reversed(Scrambled(point, seeds ^ seeds >> 15)) >> 8;
    const auto unit = __builtin_convertvector(__builtin_convertvector(bits, Integers), Floats) * 0x1p-24f;
    return {unit[0], unit[1], unit[2], unit[3]};
  }

 private:
  using Words = uint32_t __attribute__((vector_size(16)));
  using Integers = int32_t __attribute__((vector_size(16)));
  using Floats = float __attribute__((vector_size(16)));
  using Table = std::array<std::array<Words, 256>, 2>;

  static uint64_t Mix(uint64_t z) {
    z = (z ^ z >> 32) * 0xd6e8feb86659fd93;
    z = (z ^ z >> 32) * 0xd6e8feb86659fd93;
    return z ^ z >> 32;
  }

  template <typename T>
  static T Reversed(T x) {
    x = (x >> 1 & 0x55555555U) | (x & 0x55555555U) << 1;
    x = (x >> 2 & 0x33333333U) | (x & 0x33333333U) << 2;
    x = (x >> 4 & 0x0f0f0f0fU) | (x & 0x0f0f0f0fU) << 4;
    x = (x >> 8 & 0x00ff00ffU) | (x & 0x00ff00ffU) << 8;
    return x >> 16 | x << 16;
  }

  // Each bit depends only on those below it (Laine and Karras 2011).
  template <typename T>
  static T Scrambled(T x, T seed) {
    x += seed;
    x ^= x * 0x6c50b47cU;
    x ^= x * 0xb82f1e52U;
    x ^= x * 0xc7afe638U;
    return x ^ x * 0x8d22f6e6U;
  }

  static Table Tabulate();

  // The bit-reversed point for each bit-reversed byte of a 16-bit index, low byte first.
  static const Table kPoints;

  uint64_t seed_;
  uint32_t reversed_index_;
};

}  // namespace farlight::trace
