#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <vector>

#include "server/schedule/render_worker.h"

namespace farlight {

/// A worker for each device. A session stays on one, which holds its assets. Thread-safe once the
/// workers have been added.
class WorkerPool {
 public:
  void Add(std::unique_ptr<RenderWorker> worker) {
    seats_.push_back(std::make_shared<size_t>(workers_.size()));
    workers_.push_back(std::move(worker));
  }

  size_t size() const { return workers_.size(); }
  RenderWorker& operator[](size_t index) const { return *workers_[index]; }
  size_t sessions(size_t index) const { return seats_[index].use_count() - 1; }

  bool healthy() const {
    return std::ranges::all_of(workers_, [](const auto& worker) { return worker->healthy(); });
  }

  void DropCaches() {
    for (const auto& worker : workers_) worker->DropCaches();
  }

  /// The index of the worker with the fewest sessions. It counts as one more while it is held.
  std::shared_ptr<const size_t> Assign() {
    const std::scoped_lock lock(mutex_);
    return *std::min_element(seats_.begin(), seats_.end(), [](const auto& a, const auto& b) {
      return a.use_count() < b.use_count();
    });
  }

 private:
  std::vector<std::unique_ptr<RenderWorker>> workers_;
  std::vector<std::shared_ptr<const size_t>> seats_;
  std::mutex mutex_;
};

}  // namespace farlight
