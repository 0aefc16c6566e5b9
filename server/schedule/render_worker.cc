#include "server/schedule/render_worker.h"

#include <pthread.h>
#include <spdlog/spdlog.h>

#include "renderer/core/error.h"
#include "renderer/core/flag_limits.h"
#include "renderer/core/machine.h"
#include "renderer/core/metrics.h"

namespace farlight {
namespace {

using namespace std::chrono_literals;

constexpr size_t kLossesToFail = 3;
constexpr uint64_t kGrowthBytes = 8 << 20;

}  // namespace

RenderWorker::RenderWorker(DeviceInfo device, EngineFactory factory)
    : device_(std::move(device)), factory_(std::move(factory)) {
  watchdog_ = std::jthread([this](const std::stop_token& stop) { Guard(stop); });
  std::promise<void> started;
  std::future<void> ready = started.get_future();
  thread_ = std::jthread([&, started = std::move(started)](const std::stop_token& stop) mutable {
    pthread_setname_np(pthread_self(), "render");
    try {
      engine_ = factory_();
    } catch (...) {
      return started.set_exception(std::current_exception());
    }
    started.set_value();
    Run(stop);
    engine_.reset();
  });
  ready.get();
}

// With no snapshot, it is a job to drop the caches.
std::future<DrawnFrames> RenderWorker::Enqueue(std::shared_ptr<const Snapshot> snapshot,
                                               std::vector<DrawRequest> requests) {
  const uint64_t lane = snapshot ? snapshot->scene : 0;
  auto job = std::make_unique<Job>(Job{std::move(snapshot), std::move(requests)});
  std::future<DrawnFrames> result = job->result.get_future();
  {
    const std::scoped_lock lock(mutex_);
    queue_.Push(lane, std::move(job));
  }
  arrived_.notify_one();
  return result;
}

bool RenderWorker::healthy() const {
  const std::scoped_lock lock(mutex_);
  return !stalled_ && (losses_.size() < kLossesToFail || Clock::now() - losses_.front() > 5min);
}

std::unique_ptr<RenderWorker::Job> RenderWorker::Take(std::chrono::milliseconds patience,
                                                      const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  return arrived_.wait_for(lock, stop, patience, [&] { return !queue_.empty(); }) ? queue_.Pop()
                                                                                  : nullptr;
}

// A thread that hangs in a driver cannot be stopped, so a supervisor must start the server again.
void RenderWorker::Guard(const std::stop_token& stop) {
  const uint64_t given = limits::watchdog_s.value;
  const std::chrono::seconds limit(given > 0 ? given : device_.gpu ? 30 : 300);
  std::mutex idle;
  std::unique_lock lock(idle);
  std::condition_variable_any never;
  // Ticks are counted, so that time spent stopped in a debugger is not.
  Clock::time_point watched;
  std::chrono::milliseconds waited = 0ms;
  while (!never.wait_for(lock, stop, 250ms, [&] { return stop.stop_requested(); })) {
    const Clock::time_point since = busy_since_;
    waited = std::exchange(watched, since) == since && since != Clock::time_point::max()
                 ? waited + 250ms
                 : 0ms;
    stalled_ = 3 * waited > limit;
    if (waited < limit) continue;
    spdlog::critical("a draw on {} has taken over {} s (--watchdog), so the server ends",
                     device_.renderer, limit.count());
    std::_Exit(EXIT_FAILURE);
  }
}

void RenderWorker::Rebuild() {
  spdlog::warn("{} lost its context; rebuilding it", device_.renderer);
  metrics::context_losses.Add();
  if (engine_) engine_->DropCaches();
  // Frames that are being encoded lie in its buffers, and a context that is not current cannot be
  // ended later.
  if (engine_ && engine_->lending()) std::ignore = engine_.release();
  engine_.reset();
  const std::scoped_lock lock(mutex_);
  losses_.push_back(Clock::now());
  if (losses_.size() > kLossesToFail) losses_.pop_front();
}

void RenderWorker::Submit(Job& job) {
  if (!engine_) engine_ = factory_();
  job.timing.queue += job.stopwatch.Lap();
  job.pending = engine_->Submit(*job.snapshot, job.requests);
  job.timing.draw = job.stopwatch.Lap();
}

// Uploads and the compiling of shaders leave holes in the heap. The mark only rises, so frames
// that are all alike soon stop paying for this.
void RenderWorker::ReturnMemoryIfGrown() {
  const uint64_t held = HeldMemoryBytes();
  if (held < most_held_ + kGrowthBytes) return;
  ReturnFreeMemory();
  most_held_ = std::max(most_held_ + kGrowthBytes, HeldMemoryBytes());
}

void RenderWorker::Run(const std::stop_token& stop) {
  // A GPU is given the next job before we wait for the last, so that it is never idle. A software
  // device has done its work when Submit returns.
  std::deque<std::unique_ptr<Job>> jobs;
  const auto drop_caches = [&] {
    if (engine_) engine_->DropCaches();
    ReturnFreeMemory();
  };
  while (!jobs.empty() || !stop.stop_requested()) {
    busy_since_ = Clock::time_point::max();
    const bool room = jobs.empty() || (device_.gpu && jobs.size() == 1 && jobs[0]->pending);
    if (auto next = room ? Take(jobs.empty() ? 1s : 0ms, stop) : nullptr)
      jobs.push_back(std::move(next));
    busy_since_ = Clock::now();
    if (jobs.empty()) {
      if (engine_) engine_->CollectGarbage();
      ReturnFreeMemory();
      continue;
    }
    auto current = std::ranges::find_if(jobs, [](const auto& job) { return !job->pending; });
    if (current == jobs.end()) current = jobs.begin();
    Job& job = **current;
    try {
      if (!job.snapshot) {
        drop_caches();
        job.result.set_value({});
      } else if (!job.pending) {
        Submit(job);
        continue;
      } else {
        std::vector<Layers> frames = job.pending->Finish();
        job.timing.readback = job.stopwatch.Lap();
        job.result.set_value({std::move(frames), job.timing});
        ReturnMemoryIfGrown();
      }
    } catch (const std::exception& exception) {
      const bool lost = dynamic_cast<const ContextLost*>(&exception) != nullptr;
      const bool full = AsError(exception).code() == ErrorCode::kResourceExhausted;
      job.pending.reset();
      for (const auto& each : jobs) {
        if (lost) each->pending.reset();
      }
      if (lost) Rebuild();
      if (full) drop_caches();
      if ((lost || full) && ++job.tries < 2) continue;
      job.result.set_exception(std::current_exception());
    }
    jobs.erase(current);
  }
}

}  // namespace farlight
