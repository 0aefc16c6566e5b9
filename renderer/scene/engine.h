#pragma once

#include <Eigen/Geometry>
#include <array>
#include <bitset>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "renderer/core/image.h"
#include "renderer/core/output.h"
#include "renderer/scene/snapshot.h"

namespace farlight {

/// All that decides a frame besides the snapshot.
struct View {
  Camera camera;
  Eigen::Isometry3d world_from_camera = Eigen::Isometry3d::Identity();
  Settings settings;
  std::bitset<kOutputCount> outputs;
};

/// Indexed by Output. Those that the view did not ask for have no pixels.
using FrameImages = std::array<Image, kOutputCount>;

/// Frames that a device may still be drawing. Lives on its engine's thread.
class PendingFrames {
 public:
  virtual ~PendingFrames() = default;
  /// Waits for the device, and returns the images of each view. They must not outlive the engine.
  virtual std::vector<FrameImages> Finish() = 0;
};

struct DeviceInfo {
  std::string renderer;
  std::string api_version;
  bool gpu = false;
};

/// Turns snapshots into images. A frame is a function of the snapshot and the view alone, whatever
/// an engine caches. It is made, used and destroyed on one thread.
class Engine {
 public:
  virtual ~Engine() = default;

  virtual DeviceInfo device() const = 0;

  /// Starts to draw. Further frames may be submitted before these are finished.
  virtual std::unique_ptr<PendingFrames> Submit(const Snapshot& snapshot,
                                                std::span<const View> views) = 0;

  /// Frees what it holds for assets that no longer exist.
  virtual void CollectGarbage() = 0;

  /// Forgets all that it has kept from earlier frames.
  virtual void DropCaches() = 0;
};

}  // namespace farlight
