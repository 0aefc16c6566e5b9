#pragma once

#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "renderer/raster/geometry_pass.h"
#include "renderer/raster/sensor_pass.h"
#include "renderer/scene/engine.h"

namespace farlight::raster {

using SharedDrawables = std::shared_ptr<const std::vector<Drawable>>;

/// What the last frame from the same place left behind.
struct ViewMemory {
  /// The surfaces that have moved since, each as it was and as it is. Away from them, `gbuffer`
  /// and `sensors` are still right.
  std::vector<Drawable> moved;
  /// Whether the camera has stood here before, so that they are worth keeping.
  bool fixed = false;
  GBuffer gbuffer;
  SensorImages sensors;
  /// The frame itself, if nothing that could change it has changed.
  std::optional<Layers> images;
};

/// Lets a camera that stands still redraw only what moved in front of it.
class ViewHistory {
 public:
  /// The caller must bring the result up to date, or else drop the whole history. It is valid until
  /// the next Trim.
  /// `frustum` has a pixel for each sample of the G-buffer.
  ViewMemory& Recall(const Snapshot& snapshot, const SharedDrawables& drawables,
                     const DrawRequest& request, const Frustum& frustum);

  /// Forgets views of `stepped` that it has stopped asking for, those of scenes that are gone, and
  /// the oldest past a budget.
  void Trim(const Contents* stepped);

 private:
  struct Entry {
    std::weak_ptr<const Contents> contents;
    uint64_t geometry_key = 0;
    uint64_t lighting_key = 0;
    SharedDrawables drawables;
    size_t samples = 0;
    int idle_steps = 0;
    ViewMemory memory;
  };

  std::list<Entry> entries_;  // The most recently used is first.
};

}  // namespace farlight::raster
