#pragma once

#include <future>
#include <optional>

#include "renderer/sensor/frame.h"
#include "renderer/trace/tracing.h"
#include "server/schedule/render_worker.h"

namespace farlight {

/// Draws the stages of one view's composite, in either engine. Its calls are as trace::Tracing's.
class StageJob {
 public:
  /// Waits for what the device draws.
  StageJob(RenderWorker& worker, std::shared_ptr<const Snapshot> snapshot, const View& view);

  void Advance();
  bool done() const { return progress() == 1; }
  double progress() const;
  double samples() const;
  sensor::Stages Show() const;

 private:
  struct Pass {
    Pass(RenderWorker& worker, std::shared_ptr<const Snapshot> staged, const View& view);
    Image Light() const;
    Image Finish();

    std::shared_ptr<const Snapshot> snapshot;
    std::shared_future<DrawnFrames> drawn;
    std::optional<trace::Tracing> tracing;
  };

  std::array<std::optional<Pass>, composite::kStageCount> passes_;
};

}  // namespace farlight
