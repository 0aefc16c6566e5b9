#pragma once

#include <optional>
#include <vector>

#include "renderer/trace/vectors.h"

namespace farlight::trace {

/// The chance of each texel of one mip level of a map, as Accumulate gives them.
struct SkyTable {
  explicit SkyTable(const Texture& sky);

  Extent size;
  std::vector<float> rows;
  std::vector<float> columns;  ///< For each row in turn.
};

/// A scene's environment, which may be absent.
struct Sky {
  explicit Sky(const std::optional<Environment>& environment);

  vec3 color{};
  vec2 turn{1, 0};     ///< The cosine and sine of its rotation.
  bool shown = false;  ///< The camera sees it, and not the background.
  std::shared_ptr<const EnvironmentMap> map;
  const SkyTable* table = nullptr;  ///< If it has parts that are bright enough to aim rays at.
};

}  // namespace farlight::trace
