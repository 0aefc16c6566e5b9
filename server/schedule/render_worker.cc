#include "server/schedule/render_worker.h"

#include <pthread.h>

#include "renderer/core/machine.h"

namespace farlight {

using namespace std::chrono_literals;

RenderWorker::RenderWorker(DeviceInfo device, const EngineFactory& factory)
    : device_(std::move(device)) {
  std::promise<void> started;
  std::future<void> ready = started.get_future();
  thread_ = std::jthread([&, started = std::move(started)](const std::stop_token& stop) mutable {
    pthread_setname_np(pthread_self(), "render");
    std::unique_ptr<Engine> engine;
    try {
      engine = factory();
    } catch (...) {
      return started.set_exception(std::current_exception());
    }
    started.set_value();
    Run(*engine, stop);
  });
  ready.get();
}

std::future<DrawnFrames> RenderWorker::Enqueue(std::shared_ptr<const Snapshot> snapshot,
                                               std::vector<DrawRequest> requests) {
  const uint64_t lane = snapshot->scene;
  auto job = std::make_unique<Job>(Job{std::move(snapshot), std::move(requests)});
  std::future<DrawnFrames> result = job->result.get_future();
  {
    const std::scoped_lock lock(mutex_);
    queue_.Push(lane, std::move(job));
  }
  arrived_.notify_one();
  return result;
}

std::unique_ptr<RenderWorker::Job> RenderWorker::Take(std::chrono::milliseconds patience,
                                                      const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  return arrived_.wait_for(lock, stop, patience, [&] { return !queue_.empty(); }) ? queue_.Pop()
                                                                                  : nullptr;
}

void RenderWorker::Run(Engine& engine, const std::stop_token& stop) {
  // Runs a stage of a job. If it fails, that is the job's answer.
  const auto attempt = [](std::unique_ptr<Job>& job, const auto& stage) {
    try {
      if (job) stage(*job);
    } catch (...) {
      std::exchange(job, nullptr)->result.set_exception(std::current_exception());
    }
  };
  const auto submit = [&](Job& job) {
    job.timing.queue = job.stopwatch.Lap();
    job.pending = engine.Submit(*job.snapshot, job.requests);
    job.timing.draw = job.stopwatch.Lap();
  };
  const auto finish = [](Job& job) {
    std::vector<Layers> frames = job.pending->Finish();
    job.timing.readback = job.stopwatch.Lap();
    job.result.set_value({std::move(frames), job.timing});
  };

  // A GPU is given the next job before we wait for the last, so that it is never idle. A software
  // device has done its work when Submit returns.
  std::unique_ptr<Job> in_flight;
  while (in_flight || !stop.stop_requested()) {
    std::unique_ptr<Job> next =
        in_flight && !device_.gpu ? nullptr : Take(in_flight ? 0ms : 1s, stop);
    if (!next && !in_flight) {
      engine.CollectGarbage();
      ReturnFreeMemory();
    }
    attempt(next, submit);
    attempt(in_flight, finish);
    in_flight = std::move(next);
  }
}

}  // namespace farlight
