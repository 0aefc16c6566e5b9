// The part of the tracer that follows paths. wide/ holds it, once for each instruction set.
#pragma once

#include <array>
#include <functional>

#include "renderer/scene/lens.h"
#include "renderer/trace/stage.h"
#include "renderer/wide/choice.h"

namespace farlight::trace {

inline constexpr int kTileSide = 8;
inline constexpr int kTilePixels = kTileSide * kTileSide;

struct PathSum {
  vec4 light{};  ///< As the light layer holds it.
  /// Of the first surface that is neither a mirror nor clear glass, to guide a denoiser.
  vec3 albedo{};
  vec3 normal{};
};

/// Some samples of some pixels of a tile. Pixels are numbered along its rows.
struct TileWork {
  int left;
  int top;
  uint64_t pixels;  ///< A bit for each that is wanted.
  uint32_t first_sample;
  uint32_t end_sample;
};

using TileSums = std::array<PathSum, kTilePixels>;

/// In the stage's frame.
struct Eye {
  Lens lens;
  glm::mat3 turn;
  vec3 position;
  float near;
  float far;
  Focus focus;
};

/// A place to measure irradiance, in the stage's frame. Its unit normal is zero for none.
struct Probe {
  vec3 position{};
  vec3 normal{};
};

struct PathJob {
  const Stage& stage;
  uint32_t key;  ///< Of the random numbers.
  uint32_t samples;
  int max_bounces;
  bool guides;
  /// Paths start from the eye or, if there is none, from the probe of each pixel.
  std::optional<Eye> eye;
  std::function<Probe(int x, int y)> probe;
};

/// Adds up the paths of each pixel. For a probe the sum is of irradiance.
using Kernel = void (*)(const PathJob& job, const TileWork& work, TileSums& sums);

/// The one for this processor.
Kernel BestKernel();

}  // namespace farlight::trace

FARLIGHT_DECLARE_WIDE(void TraceTile(const trace::PathJob& job, const trace::TileWork& work,
                                     trace::TileSums& sums))
