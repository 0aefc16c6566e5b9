#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "renderer/core/device_info.h"
#include "renderer/core/stopwatch.h"
#include "renderer/scene/engine.h"
#include "server/schedule/fair_queue.h"

namespace farlight {

/// In milliseconds.
struct Timing {
  double queue = 0;
  double draw = 0;
  double readback = 0;
  double encode = 0;
};

struct DrawnFrames {
  std::vector<Layers> frames;  ///< They must be dropped before the worker is.
  Timing timing;
};

/// The one thread that owns an engine. Scenes take turns on it. Thread-safe.
class RenderWorker {
 public:
  using EngineFactory = std::function<std::unique_ptr<Engine>()>;

  /// Returns once the engine is made, or throws what the factory threw.
  /// It is called again if the device loses its context. A draw that hangs ends the process.
  RenderWorker(DeviceInfo device, EngineFactory factory);

  const DeviceInfo& device() const { return device_; }

  std::future<DrawnFrames> Enqueue(std::shared_ptr<const Snapshot> snapshot,
                                   std::vector<DrawRequest> requests);

  /// Returns once the memory is free.
  void DropCaches() { Enqueue(nullptr, {}).get(); }

  /// False after three lost contexts in five minutes, or a third of the watchdog's time in a draw.
  bool healthy() const;

 private:
  struct Job {
    std::shared_ptr<const Snapshot> snapshot;
    std::vector<DrawRequest> requests;
    std::promise<DrawnFrames> result;
    Stopwatch stopwatch;
    Timing timing;
    std::unique_ptr<PendingFrames> pending;
    int tries = 0;
  };

  using Clock = std::chrono::steady_clock;

  void Run(const std::stop_token& stop);
  void Submit(Job& job);
  void Rebuild();
  void ReturnMemoryIfGrown();
  void Guard(const std::stop_token& stop);
  /// Returns null if no job comes in time.
  std::unique_ptr<Job> Take(std::chrono::milliseconds patience, const std::stop_token& stop);

  DeviceInfo device_;
  EngineFactory factory_;
  std::unique_ptr<Engine> engine_;  // Only the thread touches it.
  uint64_t most_held_ = 0;          // Nor this.
  std::atomic<Clock::time_point> busy_since_ = Clock::time_point::max();
  std::atomic<bool> stalled_ = false;
  mutable std::mutex mutex_;
  std::deque<Clock::time_point> losses_;  // The last three.
  std::condition_variable_any arrived_;
  FairQueue<std::unique_ptr<Job>> queue_;
  std::jthread watchdog_;
  std::jthread thread_;
};

}  // namespace farlight
