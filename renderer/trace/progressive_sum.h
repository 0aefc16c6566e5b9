#pragma once

#include <array>
#include <chrono>
#include <vector>

#include "renderer/core/image.h"
#include "renderer/trace/kernel.h"

namespace farlight::trace {

using Deadline = std::chrono::steady_clock::time_point;

/// Averages samples over an image, in rounds that can be paused at any moment. Each pixel adds the
/// same samples in the same order however the work is cut up, so the result does not depend on
/// the pauses or on the threads.
class ProgressiveSum {
 public:
  /// A tile stops early once its relative error is under `noise_target`.
  ProgressiveSum(Extent size, PathJob job, double noise_target);

  /// Works for a few hundredths of a second. All callers take
  /// turns, so that together they use the pool's threads and no more.
  void Advance();

  bool done() const { return open_.empty(); }
  double progress() const;
  /// The mean for each pixel.
  double samples() const { return static_cast<double>(taken_) / static_cast<double>(size_.area()); }

  /// Pixels that have no sample yet borrow a neighbour's.
  Image Light() const;
  Image Albedo() const { return Guide(0); }
  Image Normals() const { return Guide(1); }

 private:
  struct Tile {
    int left = 0;
    int top = 0;
    uint32_t samples = 0;
  };

  void Work(Deadline deadline);
  void Sample(Tile& tile);
  void EndRound();
  bool Settled(const Tile& tile, float typical) const;
  Image Guide(size_t which) const;
  template <typename Visit>
  void ForEachPixel(const Tile& tile, const Visit& visit) const;

  Extent size_;
  PathJob job_;
  double noise_target_;
  Kernel kernel_ = BestKernel();
  std::vector<Tile> tiles_;
  std::vector<uint32_t> open_;  // The tiles that want more.
  size_t next_ = 0;             // In `open_`, in this round.
  uint32_t target_ = 0;         // Of this round. The first has 0, and takes one pixel in sixteen.
  uint64_t taken_ = 0;
  std::vector<vec4> sums_;
  std::vector<std::array<vec3, 2>> guides_;
  std::vector<float> earlier_;  // Mean luminance with half as many samples.
};

}  // namespace farlight::trace
