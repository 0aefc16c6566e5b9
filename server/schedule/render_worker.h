#pragma once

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
  RenderWorker(DeviceInfo device, const EngineFactory& factory);

  const DeviceInfo& device() const { return device_; }

  std::future<DrawnFrames> Enqueue(std::shared_ptr<const Snapshot> snapshot,
                                   std::vector<DrawRequest> requests);

 private:
  struct Job {
    std::shared_ptr<const Snapshot> snapshot;
    std::vector<DrawRequest> requests;
    std::promise<DrawnFrames> result;
    Stopwatch stopwatch;
    Timing timing;
    std::unique_ptr<PendingFrames> pending;
  };

  void Run(Engine& engine, const std::stop_token& stop);
  /// Returns null if no job comes in time.
  std::unique_ptr<Job> Take(std::chrono::milliseconds patience, const std::stop_token& stop);

  DeviceInfo device_;
  std::mutex mutex_;
  std::condition_variable_any arrived_;
  FairQueue<std::unique_ptr<Job>> queue_;
  std::jthread thread_;
};

}  // namespace farlight
