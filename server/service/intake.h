#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>

#include "server/schedule/worker_pool.h"
#include "server/session/shot.h"

namespace farlight {

/// Lets work in while there is room in the queue and in memory, and until the server stops.
/// Thread-safe. Each refusal is an Error.
class Intake {
 public:
  /// Holds a place, and the memory set aside for it, until it is dropped.
  using Ticket = std::shared_ptr<void>;

  explicit Intake(WorkerPool& workers) : workers_(workers) {}

  /// Waits at most this long for room.
  Ticket Admit(std::chrono::seconds patience = {});
  /// For a stream, which slows down and is not refused for a full queue.
  Ticket AdmitStep();

  /// If need be it empties caches first.
  Ticket Reserve(uint64_t bytes);
  Ticket Reserve(const std::vector<Shot>& shots);

  bool ready() const { return !draining_ && workers_.healthy(); }
  void StopAdmitting() { draining_ = true; }
  /// Returns whether all that was admitted has ended.
  bool WaitUntilIdle(std::chrono::milliseconds patience);

 private:
  Ticket Enter();

  WorkerPool& workers_;
  std::atomic<bool> draining_ = false;
  std::mutex mutex_;
  std::condition_variable left_;
  uint64_t admitted_ = 0;
  std::multiset<uint64_t> reserved_;
};

}  // namespace farlight
