// Between records that hold one thing, and records that hold a thing in each lane.
#pragma once

#include "renderer/trace/wide/geometry.h"

namespace FARLIGHT_WIDE {

struct Many {
  using Real = Float;
  using Whole = Int;
  using Pair = vec2;
  using Triple = vec3;
};

template <typename Wide>
inline constexpr int kFieldsOf = sizeof(Wide) / sizeof(Floats);

template <int kHalf, int... kLane>
[[gnu::always_inline]] inline Floats Interleaved(Floats a, Floats b,
                                                 std::integer_sequence<int, kLane...> /*lanes*/) {
  return __builtin_shufflevector(a, b, (kLane / 2 + kLane % 2 * kLanes + kHalf * kLanes / 2)...);
}

/// `address(lane)` gives each lane's record. Whole records are loaded and transposed, which is many
/// times faster than gathering each field.
template <typename Wide, typename Address>
[[gnu::always_inline]] inline Wide LoadRecords(const Address& address) {
  static_assert(kFieldsOf<Wide> % kLanes == 0);
  std::array<Floats, kFieldsOf<Wide>> fields;
#pragma GCC unroll 16
  for (int first = 0; first < kFieldsOf<Wide>; first += kLanes) {
    std::array<Floats, kLanes> rows;
#pragma GCC unroll 16
    for (int i = 0; i < kLanes; ++i)
      rows[i] = LoadLanes(reinterpret_cast<const char*>(address(i)) + 4 * first);
#pragma GCC unroll 4
    for (int round = 1; round < kLanes; round *= 2) {
      std::array<Floats, kLanes> next;
#pragma GCC unroll 8
      for (int i = 0; i < kLanes / 2; ++i) {
        next[2 * i] = Interleaved<0>(rows[i], rows[i + kLanes / 2], kEachLane);
        next[2 * i + 1] = Interleaved<1>(rows[i], rows[i + kLanes / 2], kEachLane);
      }
      rows = next;
    }
#pragma GCC unroll 16
    for (int i = 0; i < kLanes; ++i) fields[first + i] = rows[i];
  }
  return std::bit_cast<Wide>(fields);
}

template <template <typename> typename Record>
Record<Many> Spread(const Record<One>& one) {
  const auto values = std::bit_cast<std::array<int32_t, kFieldsOf<Record<Many>>>>(one);
  std::array<Int, values.size()> fields;
  for (size_t i = 0; i < values.size(); ++i) fields[i] = values[i] - Int{};
  return std::bit_cast<Record<Many>>(fields);
}

/// @pre Every lane's index is valid.
template <template <typename> typename Record>
[[gnu::noinline]] Record<Many> LoadRecords(const Record<One>* table, Int index) {
  if (!Any(index != index[0])) return Spread(table[index[0]]);
  std::array<int32_t, kLanes> each{};
  StoreLanes(index, each.data());
  return LoadRecords<Record<Many>>([&](int lane) { return table + each[lane]; });
}

/// Keeps the chosen lanes of wide records, with no gaps, so that later work has full lanes.
template <typename Wide, int kCapacity>
class Queue {
 public:
  int size() const { return size_; }

  void Clear() { size_ = 0; }

  void Push(const Wide& record, Mask mask) {
    const uint32_t bits = Bits(mask);
    const auto* fields = reinterpret_cast<const char*>(&record);
    for (int i = 0; i < kFieldsOf<Wide>; ++i)
      StoreLanes(Compressed(LoadLanes(fields + i * sizeof(Floats)), bits), &columns_[i][size_]);
    size_ += std::popcount(bits);
  }

  Wide At(int first) const {
    std::array<Floats, kFieldsOf<Wide>> fields;
    for (int i = 0; i < kFieldsOf<Wide>; ++i) fields[i] = LoadLanes(&columns_[i][first]);
    return std::bit_cast<Wide>(fields);
  }

  /// The values of the field that has this many numbers before it.
  const float* Column(int field) const { return columns_[field].data(); }

 private:
  alignas(64) std::array<std::array<float, kCapacity + 16>, kFieldsOf<Wide>> columns_{};
  int size_ = 0;
};

}  // namespace FARLIGHT_WIDE
