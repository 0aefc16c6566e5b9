#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

namespace farlight::farm {

/// The numbers of the frames that are still to make, which servers take in turn. Thread-safe.
class FrameQueue {
 public:
  explicit FrameQueue(const std::vector<uint64_t>& frames)
      : waiting_(frames.begin(), frames.end()) {}

  /// The lowest. If there is none it may `wait` while others hold some, as they may give them back.
  std::optional<uint64_t> Claim(bool wait) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !wait || stopped_ || !waiting_.empty() || claimed_ == 0; });
    if (stopped_ || waiting_.empty()) return std::nullopt;
    ++claimed_;
    return waiting_.extract(waiting_.begin()).value();
  }

  void Release(uint64_t frame, bool made) {
    const std::scoped_lock lock(mutex_);
    --claimed_;
    if (!made) waiting_.insert(frame);
    changed_.notify_all();
  }

  void Stop() {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::set<uint64_t> waiting_;
  size_t claimed_ = 0;
  bool stopped_ = false;
};

}  // namespace farlight::farm
