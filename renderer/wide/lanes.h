// Numbers with a lane for each of several paths or pixels. What uses them is compiled once for each
// instruction set, in a namespace of that name.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "renderer/shading/portable.h"

#if defined(__AVX512DQ__)
#define FARLIGHT_WIDE farlight::wide::inline avx512
#define FARLIGHT_LANES 16
#elif defined(__AVX2__)
#define FARLIGHT_WIDE farlight::wide::inline avx2
#define FARLIGHT_LANES 8
#else
#define FARLIGHT_WIDE farlight::wide::inline baseline
#define FARLIGHT_LANES 4
#endif

namespace FARLIGHT_WIDE {

using shading::kPi;

inline constexpr int kLanes = FARLIGHT_LANES;
inline constexpr auto kEachLane = std::make_integer_sequence<int, kLanes>();

using Floats = float __attribute__((vector_size(4 * kLanes)));
using Int = int32_t __attribute__((vector_size(4 * kLanes)));
using Words = uint32_t __attribute__((vector_size(4 * kLanes)));
/// Each lane has all its bits set, or none.
using Mask = Int;

template <int... kLane>
constexpr Int Counting(std::integer_sequence<int, kLane...> /*lanes*/) {
  return Int{kLane...};
}
inline constexpr Int kLaneNumbers = Counting(kEachLane);

struct Float {
  Float() = default;
  // NOLINTBEGIN(google-explicit-constructor): it stands in for float.
  constexpr Float(Floats lanes) : v(lanes) {}
  constexpr Float(float x) : v(x - Floats{}) {}
  // NOLINTEND(google-explicit-constructor)

  float operator[](int lane) const { return v[lane]; }
  friend Float operator-(Float a) { return -a.v; }
  friend Float operator+(Float a, Float b) { return a.v + b.v; }
  friend Float operator-(Float a, Float b) { return a.v - b.v; }
  friend Float operator*(Float a, Float b) { return a.v * b.v; }
  friend Float operator/(Float a, Float b) { return a.v / b.v; }
  friend Mask operator==(Float a, Float b) { return a.v == b.v; }
  friend Mask operator<(Float a, Float b) { return a.v < b.v; }
  friend Mask operator<=(Float a, Float b) { return a.v <= b.v; }
  friend Mask operator>(Float a, Float b) { return a.v > b.v; }
  friend Mask operator>=(Float a, Float b) { return a.v >= b.v; }

  Floats v;
};

inline Float ToFloat(Int whole) { return __builtin_convertvector(whole, Floats); }
/// Rounds toward zero, and clamps even NaN to [0, last].
inline Int ToIndex(Float x, int last) {
  const Floats low = x.v > 0 ? x.v : 0;
  return __builtin_convertvector(low < static_cast<float>(last) ? low : static_cast<float>(last),
                                 Int);
}

inline Float Select(Mask mask, Float a, Float b) { return mask != 0 ? a.v : b.v; }
/// These two give `b` if either is NaN.
inline Float min(Float a, Float b) { return a.v < b.v ? a.v : b.v; }
inline Float max(Float a, Float b) { return a.v > b.v ? a.v : b.v; }
inline Float abs(Float a) { return std::bit_cast<Floats>(std::bit_cast<Int>(a.v) & 0x7fffffff); }
inline Float mix(Float a, Float b, Float share) { return a + (b - a) * share; }
inline Float Square(Float x) { return x * x; }
inline Float clamp(Float x, Float low, Float high) { return min(max(x, low), high); }
inline Float Saturate(Float x) { return clamp(x, 0, 1); }
inline Float sign(Float x) { return Select(x > 0, 1, Select(x < 0, -1, 0)); }
inline Float step(Float edge, Float x) { return Select(x < edge, 0, 1); }

#if FARLIGHT_LANES == 16
inline Float sqrt(Float x) { return _mm512_maskz_sqrt_ps(0xffff, x.v); }
inline Float floor(Float x) { return _mm512_maskz_roundscale_ps(0xffff, x.v, _MM_FROUND_FLOOR); }
inline uint32_t Bits(Mask mask) { return _mm512_movepi32_mask(std::bit_cast<__m512i>(mask)); }
inline Float Gather(const float* table, Int index) {
  return _mm512_mask_i32gather_ps(Floats{}, 0xffff, std::bit_cast<__m512i>(index), table, 4);
}
/// Moves the chosen lanes to the front.
inline Floats Compressed(Floats x, uint32_t bits) { return _mm512_maskz_compress_ps(bits, x); }
#else
#if FARLIGHT_LANES == 8
inline Float sqrt(Float x) { return _mm256_sqrt_ps(x.v); }
inline Float floor(Float x) { return _mm256_floor_ps(x.v); }
inline uint32_t Bits(Mask mask) { return _mm256_movemask_ps(std::bit_cast<Floats>(mask)); }
#else
inline Float sqrt(Float x) {
  return Floats{std::sqrt(x[0]), std::sqrt(x[1]), std::sqrt(x[2]), std::sqrt(x[3])};
}
inline Float floor(Float x) {
  const Mask small = abs(x) < 0x1p23f;
  const Float whole = ToFloat(__builtin_convertvector(Select(small, x, 0).v, Int));
  return Select(small, whole - Select(whole > x, 1, 0), x);
}
inline uint32_t Bits(Mask mask) {
  return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
}
#endif
inline Float Gather(const float* table, Int index) {
  return [&]<int... kLane>(std::integer_sequence<int, kLane...>) {
    return Floats{table[index[kLane]]...};
  }(kEachLane);
}
inline Floats Compressed(Floats x, uint32_t bits) {
  Floats packed{};
  for (int count = 0; bits != 0; bits &= bits - 1) packed[count++] = x[std::countr_zero(bits)];
  return packed;
}
#endif

/// table[index] and the entry after it, at little more than the cost of one.
inline std::array<Float, 2> GatherPairs(const float* table, Int index) {
  using Pairs = uint64_t __attribute__((vector_size(4 * kLanes)));
  return [&]<int... kLane>(std::integer_sequence<int, kLane...>) {
    std::array<Floats, 2> halves;
    for (int half = 0; half < 2; ++half) {
      Pairs pairs{};
#pragma GCC unroll 8
      for (int i = 0; i < kLanes / 2; ++i) {
        uint64_t pair = 0;
        std::memcpy(&pair, table + index[half * kLanes / 2 + i], sizeof(pair));
        pairs[i] = pair;
      }
      halves[half] = std::bit_cast<Floats>(pairs);
    }
    return std::array<Float, 2>{__builtin_shufflevector(halves[0], halves[1], (2 * kLane)...),
                                __builtin_shufflevector(halves[0], halves[1], (2 * kLane + 1)...)};
  }(kEachLane);
}

inline Float ceil(Float x) { return -floor(-x); }
inline Float fract(Float x) { return x - floor(x); }
inline Float inversesqrt(Float x) { return 1 / sqrt(x); }

/// Of a positive number, within 2e-7 and the rounding of the result.
inline Float log2(Float x) {
  const Int exponent = (std::bit_cast<Int>(abs(x).v) - std::bit_cast<int32_t>(0.70710678f)) >> 23;
  const Float mantissa = std::bit_cast<Floats>(std::bit_cast<Int>(abs(x).v) - exponent * (1 << 23));
  // The series of artanh.
  const Float t = (mantissa - 1) / (mantissa + 1);
  const Float s = t * t;
  return ToFloat(exponent) +
         t * (2.8853901f + s * (0.9617967f + s * (0.5770780f + s * 0.4321986f)));
}

/// Within 3e-7 of itself, from 2^-126 to 2^126.
inline Float exp2(Float x) {
  x = clamp(x, -126, 126);
  const Float whole = floor(x + 0.5f);
  const Float y = (x - whole) * 0.69314718f;
  const Float high = 1.0f / 24 + y * (1.0f / 120 + y * (1.0f / 720));
  return (1 + y * (1 + y * (0.5f + y * (1.0f / 6 + y * high)))) *
         std::bit_cast<Floats>((__builtin_convertvector(whole.v, Int) + 127) << 23);
}

inline Float pow(Float x, Float power) { return exp2(log2(x) * power); }

inline Float SafeRoot(Float x) { return sqrt(max(x, 0)); }
inline bool Any(Mask mask) { return Bits(mask) != 0; }

/// Calls `visit(lane)`, for the work that has no wide form.
template <typename Visit>
void ForEach(Mask mask, const Visit& visit) {
  for (uint32_t bits = Bits(mask); bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

template <typename Vector = Floats>
Vector LoadLanes(const void* address) {
  Vector lanes;
  std::memcpy(&lanes, address, sizeof(lanes));
  return lanes;
}

template <typename Vector>
void StoreLanes(Vector lanes, void* address) {
  std::memcpy(address, &lanes, sizeof(lanes));
}

}  // namespace FARLIGHT_WIDE
