// The types and macros of dialect.glsl, for C++.
#pragma once

#include <span>

#include "renderer/wide/vectors.h"

namespace FARLIGHT_WIDE {

struct uint {
  uint() = default;
  // NOLINTBEGIN(google-explicit-constructor): it stands in for GLSL's.
  constexpr uint(Words lanes) : v(lanes) {}
  constexpr uint(uint32_t word) : v(word - Words{}) {}
  // NOLINTEND(google-explicit-constructor)

  friend uint operator~(uint a) { return ~a.v; }
  friend uint operator&(uint a, uint b) { return a.v & b.v; }
  friend uint operator|(uint a, uint b) { return a.v | b.v; }
  friend uint operator^(uint a, uint b) { return a.v ^ b.v; }
  friend uint operator-(uint a, uint b) { return a.v - b.v; }
  friend uint operator<<(uint a, uint b) { return a.v << (b.v & 31); }
  friend uint operator>>(uint a, int b) { return a.v >> b; }
  friend Mask operator>(uint a, uint b) { return a.v > b.v; }

  Words v;
};

struct uvec4 {
  uint x, y, z, w;
};

template <std::same_as<uint> Word>
Word Select(Mask mask, Word a, Word b) {
  return mask != 0 ? a.v : b.v;
}
inline Float ToFloat(uint word) { return ToFloat(std::bit_cast<Int>(word)); }
inline uint ToWord(Float x) { return std::bit_cast<uint>(ToIndex(x, 1 << 30)); }
inline Float uintBitsToFloat(uint word) { return std::bit_cast<Float>(word); }

inline uint bitCount(uint word) {
  const Words pairs = word.v - (word.v >> 1 & 0x55555555);
  const Words fours = (pairs & 0x33333333) + (pairs >> 2 & 0x33333333);
  return ((fours + (fours >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

/// A struct of wide numbers from as many plain ones, or zeros from none.
template <typename Block>
Block Widened(std::span<const float> numbers) {
  std::array<Float, sizeof(Block) / sizeof(Float)> fields{};
  for (size_t i = 0; i < std::min(fields.size(), numbers.size()); ++i) fields[i] = numbers[i];
  return std::bit_cast<Block>(fields);
}

}  // namespace FARLIGHT_WIDE

#define CONSTANT static constexpr
#define IN(Type) const Type&
#define INOUT(Type) Type&  // NOLINT(bugprone-macro-parentheses)
#define RARE [[gnu::noinline, gnu::flatten]]
#define INPUT(Type, name, unit) \
  const Type name { job.inputs[unit] }
#define UNIFORMS(Type, name, block) const Type name = Widened<Type>(job.blocks[block])
