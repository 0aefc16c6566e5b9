#pragma once

#include <future>
#include <string>
#include <vector>

#include "server/schedule/render_worker.h"
#include "server/session/shot.h"

namespace farlight {

struct EncodedFrames {
  uint64_t scene_version = 0;
  double time = 0;
  std::vector<Shot> shots;
  std::vector<std::vector<std::string>> images;  ///< For each encoding of each shot.
  Timing timing;
};

/// A shoot on its way through the worker and the encoders.
class FrameJob {
 public:
  /// Queues the drawing and returns at once.
  FrameJob(RenderWorker& worker, Shoot shoot);

  /// Waits for the pixels and encodes them, on this thread and the pool, while the worker draws
  /// the next job. Throws Error. Call it once.
  EncodedFrames Finish();

 private:
  EncodedFrames result_;
  std::future<DrawnFrames> drawn_;
};

}  // namespace farlight
