#pragma once

#include <future>
#include <string>
#include <vector>

#include "server/schedule/render_worker.h"
#include "server/session/shot.h"

namespace farlight {

struct EncodedFrame {
  Shot shot;
  double exposure = 1;
  std::vector<std::string> images;  ///< For each of the shot's encodings.
};

struct EncodedFrames {
  uint64_t scene_version = 0;
  double time = 0;
  std::vector<EncodedFrame> frames;
  Timing timing;
};

/// A shoot on its way through the worker, the rays and the encoders.
class FrameJob {
 public:
  /// Queues what the device draws, and returns at once.
  FrameJob(RenderWorker& worker, Shoot shoot);

  /// Does the CPU's part, on this thread and the pool, while the worker draws this job or the
  /// next. Throws Error. Call it once.
  EncodedFrames Finish();

 private:
  Shoot shoot_;
  bool vast_ = false;
  std::vector<size_t> drawn_shots_;  // Those that the device has a part in.
  std::vector<size_t> cast_shots_;   // Those whose hits come from rays.
  std::future<DrawnFrames> drawn_;
};

}  // namespace farlight
