// The reads of dialect.glsl, for C++. Each is clamped to its image, whatever it is given.
#pragma once

#include "renderer/raster/pixel/dialect.h"
#include "renderer/raster/pixel/job.h"
#include "renderer/wide/sky_map.h"

namespace FARLIGHT_WIDE {

/// The lanes are a block of pixels, four to a row.
inline constexpr int kBlockRows = kLanes / 4;

template <typename Texel>
struct RectSampler : raster::Texels {};
using sampler2DRect = RectSampler<vec4>;
using usampler2DRect = RectSampler<uvec4>;
struct sampler2D : raster::Texels {};
struct sampler2DArray : raster::Texels {};

using Four = float __attribute__((vector_size(16)));
using Quartet = std::array<Floats, 4>;

/// Turns over each 4 by 4 square of numbers.
inline Quartet Transposed(const Quartet& rows) {
  return [&]<int... kLane>(std::integer_sequence<int, kLane...>) {
    const auto low = [](Floats a, Floats b) {
      return __builtin_shufflevector(a, b, (kLane / 4 * 4 + kLane % 4 / 2 + kLane % 2 * kLanes)...);
    };
    const auto high = [](Floats a, Floats b) {
      return __builtin_shufflevector(a, b,
                                     (kLane / 4 * 4 + kLane % 4 / 2 + kLane % 2 * kLanes + 2)...);
    };
    const Quartet pairs{low(rows[0], rows[2]), low(rows[1], rows[3]), high(rows[0], rows[2]),
                        high(rows[1], rows[3])};
    return Quartet{low(pairs[0], pairs[1]), high(pairs[0], pairs[1]), low(pairs[2], pairs[3]),
                   high(pairs[2], pairs[3])};
  }(kEachLane);
}

/// The four numbers from `address(lane)` on. This is several times faster than gathering each.
template <typename Address>
Quartet LoadFours(const Address& address) {
  Quartet columns;
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
    const auto four = [&](int row) { return LoadLanes<Four>(address(4 * row + i)); };
#if FARLIGHT_LANES == 16
    const Floats half = _mm512_mask_broadcast_f32x4(_mm512_castps128_ps512(four(0)), 0xf0, four(1));
    columns[i] = _mm512_mask_broadcast_f32x4(_mm512_mask_broadcast_f32x4(half, 0xf00, four(2)),
                                             0xf000, four(3));
#elif FARLIGHT_LANES == 8
    columns[i] = _mm256_set_m128(four(1), four(0));
#else
    columns[i] = four(0);
#endif
  }
  return Transposed(columns);
}

/// Each lane's index, in memory: the compiler would take far longer to pick them from a register.
struct Indices {
  explicit Indices(Words lanes) {
    StoreLanes(lanes, each.data());
    asm("" : "+m"(each));
  }

  /// Two rows, about where the blocks to the right will read.
  void PrefetchAhead(const float* table, int down) const {
#pragma GCC unroll 4
    for (int row = 0; row < kBlockRows; ++row) {
      const uint32_t ahead = 4 * each[4 * row + 3] - 3 * each[4 * row];
      __builtin_prefetch(table + ahead);
      __builtin_prefetch(table + down + ahead);
    }
  }

  alignas(Words) std::array<uint32_t, kLanes> each{};
};

inline Quartet LoadFours(const float* table, const Indices& indices) {
  return LoadFours([&](int lane) { return table + indices.each[lane]; });
}

inline Words IndexOf(const raster::Texels& image, vec2 at) {
  return std::bit_cast<Words>(ToIndex(at.y, image.size.height - 1) * image.size.width +
                              ToIndex(at.x, image.size.width - 1));
}

inline Words IndexOf(const sampler2DArray& maps, vec2 at, Float layer, Extent reach) {
  const auto whole = [](Float x, int last) { return std::bit_cast<Words>(ToIndex(x, last)); };
  const auto [width, height] = maps.size;
  return (whole(layer, maps.layers - 1) * height + whole(at.y, height - reach.height)) * width +
         whole(at.x, width - reach.width);
}

inline const float* Numbers(const raster::Texels& image) {
  return static_cast<const float*>(image.data);
}

inline vec2 SizeOf(const raster::Texels& image) {
  return {static_cast<float>(image.size.width), static_cast<float>(image.size.height)};
}

template <typename Texel>
Texel Fetch(const RectSampler<Texel>& image, vec2 at) {
  return std::bit_cast<Texel>(LoadFours(Numbers(image), Indices(IndexOf(image, at) * 4)));
}

inline vec2 FetchPair(const sampler2DRect& image, vec2 at) {
  const Indices indices(IndexOf(image, at) * 2);
  for (int row = 0; row < kBlockRows; ++row)
    __builtin_prefetch(Numbers(image) + indices.each[4 * row] + 96);
  return vec2(std::bit_cast<vec4>(LoadFours(Numbers(image), indices)));
}

inline vec4 Bilinear(const sampler2DRect& image, vec2 at) {
  at = clamp(at - 0.5f, 0, SizeOf(image) - 1);
  const vec2 corner = max(min(floor(at), SizeOf(image) - 2), 0);
  const Indices indices(IndexOf(image, corner) * 4);
  const auto row = [&](const float* left) {
    return mix(std::bit_cast<vec4>(LoadFours(left, indices)),
               std::bit_cast<vec4>(LoadFours(left + (image.size.width > 1 ? 4 : 0), indices)),
               at.x - corner.x);
  };
  const int down = image.size.height > 1 ? 4 * image.size.width : 0;
  indices.PrefetchAhead(Numbers(image), down);
  return mix(row(Numbers(image)), row(Numbers(image) + down), at.y - corner.y);
}

inline vec3 ReadSky(const sampler2D& map, vec2 uv) { return ReadSky(map.data, map.size, uv); }

inline Float OneTexel(const sampler2DArray& maps, vec2 at, Float layer) {
  const Indices indices(IndexOf(maps, at, layer, {1, 1}));
  return [&]<int... kLane>(std::integer_sequence<int, kLane...>) {
    return Floats{Numbers(maps)[indices.each[kLane]]...};
  }(kEachLane);
}

inline vec3 ThreeTexels(const sampler2DArray& maps, vec2 corner, Float layer) {
  return vec3(
      std::bit_cast<vec4>(LoadFours(Numbers(maps), Indices(IndexOf(maps, corner, layer, {3, 1})))));
}

inline vec4 TwoByTwo(const sampler2DArray& maps, vec2 corner, Float layer) {
  const Indices indices(IndexOf(maps, corner, layer, {2, 2}));
  indices.PrefetchAhead(Numbers(maps), maps.size.width);
  const Quartet above = LoadFours(Numbers(maps), indices);
  const Quartet below = LoadFours(Numbers(maps) + maps.size.width, indices);
  return {above[0], above[1], below[0], below[1]};
}

inline vec3 BilinearTint(const sampler2DArray& tints, vec2 at, Float layer) {
  const vec4 texels = TwoByTwo(tints, floor(at - 0.5f), layer);
  const vec2 share = fract(at - 0.5f);
  const auto color = [](Float texel) {
    const auto word = std::bit_cast<uint>(texel);
    return vec3(ToFloat(word & 255u), ToFloat(word >> 8 & 255u), ToFloat(word >> 16 & 255u));
  };
  return mix(mix(color(texels.x), color(texels.y), share.x),
             mix(color(texels.z), color(texels.w), share.x), share.y) /
         255;
}

inline vec4 Detail(const sampler2DRect& table, int row, int column) {
  const float* numbers = Numbers(table) + 4 * (row * table.size.width + column);
  return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

inline vec4 Detail(const sampler2DRect& table, int row, Float column) {
  const Int index = ToIndex(column, table.size.width - 1);
  return Any(index != index[0]) ? Fetch(table, {column, static_cast<float>(row)})
                                : Detail(table, row, index[0]);
}

}  // namespace FARLIGHT_WIDE
