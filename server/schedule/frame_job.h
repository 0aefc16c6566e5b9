#pragma once

#include <chrono>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "renderer/trace/tracing.h"
#include "server/schedule/render_worker.h"
#include "server/schedule/stage_job.h"
#include "server/session/shot.h"

namespace farlight {

struct EncodedFrame {
  Shot shot;
  double exposure = 1;
  double samples = 0;
  double progress = 1;
  std::vector<std::string> images;  ///< For each of the shot's encodings.
};

struct EncodedFrames {
  uint64_t scene_version = 0;
  double time = 0;
  std::vector<EncodedFrame> frames;
  Timing timing;
};

/// A shoot on its way through the worker, the rays and the encoders. The CPU's part runs on the
/// caller's thread and the pool, while the worker draws this job or the next. Calls throw Error.
class FrameJob {
 public:
  /// Path tracing looks this often for a new view or a cancelled call.
  static constexpr std::chrono::milliseconds kSlice{75};

  /// Queues what the device draws, and returns at once.
  FrameJob(RenderWorker& worker, Shoot shoot);

  /// Returns whether the frames are finished. Only path tracing outlasts the first call, and each
  /// call gives it about this long.
  bool Advance(std::chrono::milliseconds patience);

  /// The frames as they stand. @pre Advance has been called.
  EncodedFrames Encode();

  /// Both, to the end. It gives up once it is not `wanted`.
  EncodedFrames Finish(const std::function<bool()>& wanted);

 private:
  struct Part {
    std::bitset<kLayerCount> cast;    // The layers that come from rays,
    std::bitset<kLayerCount> traced;  // from the path tracer,
    std::bitset<kLayerCount> drawn;   // and from the device.
    Layers layers;
    std::optional<trace::Tracing> tracing;
    std::optional<StageJob> stages;

    bool done() const { return (!tracing || tracing->done()) && (!stages || stages->done()); }
  };

  void Begin();

  RenderWorker* worker_;
  Shoot shoot_;
  bool vast_;
  std::vector<Part> parts_;  // For each shot.
  std::future<DrawnFrames> drawn_;
  std::optional<Timing> timing_;  // Empty until it has begun.
  size_t turn_ = 0;               // Whose tracing goes on next.
};

}  // namespace farlight
