#include "renderer/trace/progressive_sum.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <condition_variable>
#include <mutex>

#include "renderer/core/parallel.h"

namespace farlight::trace {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kTurn = 25ms;
// Keeps one tile's round to milliseconds.
constexpr uint32_t kMostInRound = 64;
constexpr uint32_t kLeastToSettle = 16;
// Noise in shadows is judged against this share of the image's mean, not against next to nothing.
constexpr float kDarkest = 0.1f;

// First come, first served. Turns shorten as more wait, so that each soon learns if it is
// cancelled.
class Turn {
 public:
  Turn() {
    std::unique_lock lock(mutex);
    const uint64_t ticket = issued++;
    called.wait(lock, [&] { return serving == ticket; });
    end_ =
        Clock::now() + std::max<Clock::duration>(Clock::duration(kTurn) / (issued - serving), 1ms);
  }
  Clock::time_point end() const { return end_; }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    const std::scoped_lock lock(mutex);
    ++serving;
    called.notify_all();
  }

 private:
  Clock::time_point end_;
  static inline std::mutex mutex;
  static inline std::condition_variable called;
  static inline uint64_t issued = 0;
  static inline uint64_t serving = 0;
};

}  // namespace

ProgressiveSum::ProgressiveSum(Extent size, PathJob job, double noise_target)
    : size_(size),
      job_(std::move(job)),
      noise_target_(noise_target),
      sums_(size.area(), vec4(0)),
      guides_(job_.guides ? size.area() : 0, {vec3(0), vec3(0)}),
      earlier_(noise_target > 0 ? size.area() : 0) {
  for (int top = 0; top < size.height; top += kTileSide) {
    for (int left = 0; left < size.width; left += kTileSide) {
      open_.push_back(tiles_.size());
      tiles_.push_back({left, top});
    }
  }
}

template <typename Visit>
void ProgressiveSum::ForEachPixel(const Tile& tile, const Visit& visit) const {
  for (int y = tile.top; y < std::min(tile.top + kTileSide, size_.height); ++y) {
    for (int x = tile.left; x < std::min(tile.left + kTileSide, size_.width); ++x)
      visit(static_cast<size_t>(y) * size_.width + x);
  }
}

void ProgressiveSum::Advance() {
  const Turn turn;
  while (!done() && Clock::now() < turn.end()) Work(turn.end());
}

void ProgressiveSum::Work(Deadline deadline) {
  std::atomic<size_t> next = next_;
  const size_t threads =
      std::min<size_t>(tbb::this_task_arena::max_concurrency(), open_.size() - next_);
  ParallelFor(threads, [&](size_t /*thread*/) {
    for (size_t i = 0; Clock::now() < deadline && (i = next++) < open_.size();)
      Sample(tiles_[open_[i]]);
  });
  next_ = std::min(next.load(), open_.size());
  if (next_ == open_.size()) EndRound();
}

void ProgressiveSum::Sample(Tile& tile) {
  constexpr uint64_t kFirstLook = 0x11'00'00'00'11;
  const auto place = [&](int i) {
    return std::pair(tile.left + i % kTileSide, tile.top + i / kTileSide);
  };
  TileWork work{tile.left, tile.top,
                target_ == 0   ? kFirstLook
                : target_ == 1 ? ~kFirstLook
                               : ~uint64_t{0},
                tile.samples, std::max(target_, 1U)};
  for (int i = 0; i < kTilePixels; ++i) {
    if (place(i).first >= size_.width || place(i).second >= size_.height)
      work.pixels &= ~(uint64_t{1} << i);
  }
  TileSums round{};
  kernel_(job_, work, round);
  for (int i = 0; i < kTilePixels; ++i) {
    if ((work.pixels >> i & 1) == 0) continue;
    const size_t pixel = static_cast<size_t>(place(i).second) * size_.width + place(i).first;
    sums_[pixel] += round[i].light;
    if (job_.guides)
      guides_[pixel] = {guides_[pixel][0] + round[i].albedo, guides_[pixel][1] + round[i].normal};
  }
  tile.samples = target_;
  std::atomic_ref(taken_) +=
      uint64_t{work.end_sample - work.first_sample} * std::popcount(work.pixels);
}

// The change since half as many samples is about as large as the error that is left.
bool ProgressiveSum::Settled(const Tile& tile, float typical) const {
  double squares = 0;
  int pixels = 0;
  ForEachPixel(tile, [&](size_t i) {
    const float mean = Luminance(sums_[i]) / static_cast<float>(tile.samples);
    squares += Square((mean - earlier_[i]) / std::max({mean, kDarkest * typical, 1e-30f}));
    ++pixels;
  });
  return squares <= noise_target_ * noise_target_ * pixels;
}

void ProgressiveSum::EndRound() {
  if (noise_target_ > 0 && std::has_single_bit(target_)) {
    double total = 0;
    for (const Tile& tile : tiles_)
      ForEachPixel(
          tile, [&](size_t i) { total += Luminance(sums_[i]) / static_cast<float>(tile.samples); });
    const auto typical = static_cast<float>(total / static_cast<double>(size_.area()));
    if (target_ >= kLeastToSettle)
      std::erase_if(open_, [&](uint32_t tile) { return Settled(tiles_[tile], typical); });
    for (const uint32_t tile : open_)
      ForEachPixel(tiles_[tile], [&](size_t i) {
        earlier_[i] = Luminance(sums_[i]) / static_cast<float>(target_);
      });
  }
  if (target_ == job_.samples) open_.clear();
  target_ = std::min(target_ + std::clamp(target_, 1U, kMostInRound), job_.samples);
  next_ = 0;
}

double ProgressiveSum::progress() const {
  if (done()) return 1;
  double left = 0;
  for (const uint32_t tile : open_) left += job_.samples - tiles_[tile].samples;
  return 1 - left / (static_cast<double>(tiles_.size()) * job_.samples);
}

Image ProgressiveSum::Light() const {
  Image image;
  auto* pixels = image.Allocate<vec4>(size_, PixelFormat::kRgbx32f);
  ParallelFor(tiles_.size(), [&](size_t index) {
    const Tile& tile = tiles_[index];
    ForEachPixel(tile, [&](size_t i) {
      if (tile.samples > 0) {
        pixels[i] = sums_[i] / static_cast<float>(tile.samples);
      } else {
        pixels[i] = sums_[i - i % size_.width % (kTileSide / 2) -
                          i / size_.width % (kTileSide / 2) * size_.width];
      }
      // Chance can let more of the background through glass than there is, but light needs cover.
      pixels[i].w = std::clamp(pixels[i].w, MaxOf(pixels[i]) > 0 ? 0.01f : 0.0f, 1.0f);
    });
  });
  return image;
}

Image ProgressiveSum::Guide(size_t which) const {
  Image image;
  auto* pixels = image.Allocate<vec3>(size_, PixelFormat::kRgb32f);
  for (const Tile& tile : tiles_)
    ForEachPixel(
        tile, [&](size_t i) { pixels[i] = guides_[i][which] / static_cast<float>(tile.samples); });
  return image;
}

}  // namespace farlight::trace
