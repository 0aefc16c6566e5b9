#pragma once

#include "renderer/trace/sky.h"
#include "renderer/trace/wide/emitters.h"
#include "renderer/wide/sky_map.h"

namespace FARLIGHT_WIDE {

inline vec3 ReadSkyMap(const Texture& map, vec2 uv) {
  return ReadSky(map.texels.data(), map.size, uv);
}

/// For each steradian, from the chance of a texel.
inline Float SkyDensity(const SkyTable& table, Float chance, const vec3& direction) {
  return chance * (static_cast<float>(table.size.area()) / (2 * kPi * kPi)) /
         sqrt(max(Square(direction.x) + Square(direction.y), 1e-12f));
}

/// What lies in a direction, with the density that SampleSky has.
inline Arrival MeetSky(const Sky& sky, const vec3& d) {
  Arrival arrival{d, kFarAway, vec3(sky.color), 0, {0, 0}};
  if (!sky.map) return arrival;
  const vec2 uv = LatLongFromDirection(
      {d.x * sky.turn.x + d.y * sky.turn.y, d.y * sky.turn.x - d.x * sky.turn.y, d.z});
  arrival.light = arrival.light * ReadSkyMap(*sky.map->sky, uv);
  if (sky.table == nullptr) return arrival;
  const auto [width, height] = sky.table->size;
  const auto chance = [](const std::vector<float>& ends, Int index) {
    const auto [low, high] = GatherPairs(ends.data(), index);
    return high - low;
  };
  const Int row = ToIndex(uv.y * static_cast<float>(height), height - 1);
  const Int column = ToIndex(uv.x * static_cast<float>(width), width - 1);
  arrival.density = SkyDensity(
      *sky.table,
      chance(sky.table->rows, row) * chance(sky.table->columns, row * (width + 1) + column), d);
  return arrival;
}

/// @pre It has a table.
inline Arrival SampleSky(const Sky& sky, vec2 u) {
  Float chance = 1;
  // Finds a cell among `count` from `start`, and leaves the number as a place within it.
  const auto pick = [&](const float* ends, Int start, int count, Float& number) {
    Int first = start;
    for (; count > 1; count -= count / 2)
      first += (Gather(ends + count / 2, first) <= number) & count / 2;
    const auto [low, high] = GatherPairs(ends, first);
    const Float width = high - low;
    chance = chance * width;
    number = Saturate((number - low) / width);
    return first - start;
  };
  const auto [width, height] = sky.table->size;
  const Int row = pick(sky.table->rows.data(), Int{}, height, u.y);
  const Int column = pick(sky.table->columns.data(), row * (width + 1), width, u.x);
  const vec2 uv((ToFloat(column) + u.x) / static_cast<float>(width),
                (ToFloat(row) + u.y) / static_cast<float>(height));
  const vec3 d = DirectionFromLatLong(uv);
  return {{d.x * sky.turn.x - d.y * sky.turn.y, d.y * sky.turn.x + d.x * sky.turn.y, d.z},
          kFarAway,
          vec3(sky.color) * ReadSkyMap(*sky.map->sky, uv),
          SkyDensity(*sky.table, chance, d),
          {0, 0}};
}

}  // namespace FARLIGHT_WIDE
