#include "renderer/raster/raster_engine.h"

#include <algorithm>

#include "renderer/core/machine.h"
#include "renderer/gl/context.h"
#include "renderer/raster/view_renderer.h"

namespace farlight {
namespace {

constexpr size_t kIdleTargetPixels = 64 << 20;
constexpr size_t kIdleReadbackBytes = 256 << 20;

class Pending : public PendingFrames {
 public:
  explicit Pending(std::vector<Layers> frames) : frames_(std::move(frames)) {}

  std::vector<Layers> Finish() override {
    fence_.Wait();
    return std::move(frames_);
  }

 private:
  std::vector<Layers> frames_;
  gl::Fence fence_;
};

class RasterEngine : public Engine {
 public:
  explicit RasterEngine(const DeviceInfo& device)
      : context_(device.index), state_{raster::Workspace(device.gpu || VectorLanes() == 0)} {}

  std::unique_ptr<PendingFrames> Submit(const Snapshot& snapshot,
                                        std::span<const DrawRequest> requests) override try {
    const auto& styles = styles_.Get(snapshot.contents, raster::StyleSurfaces);
    const raster::PlacedScene scene{
        snapshot, std::make_shared<std::vector<raster::Drawable>>(PlaceSurfaces(snapshot, styles)),
        std::any_of(styles.begin(), styles.end(),
                    [](const auto& style) { return style.glows && !style.blended; })};
    state_.shadow_maps.BeginFrame();
    std::vector<Layers> frames(requests.size());
    for (size_t i = 0; i < requests.size(); ++i)
      frames[i] = RenderView(state_, scene, requests[i], i);
    auto pending = std::make_unique<Pending>(std::move(frames));
    gl::CheckErrors();
    Trim(snapshot.contents.get());
    return pending;
  } catch (...) {
    // They may list what was never drawn.
    state_.shadow_maps = {};
    state_.history = {};
    throw;
  }

  void CollectGarbage() override { Trim(nullptr); }

  void DropCaches() override {
    state_.history = {};
    state_.workspace.assets = {};
    styles_ = {};
    CollectGarbage();
  }

  bool lending() const override { return state_.readback.lending(); }

 private:
  void Trim(const Contents* stepped) {
    state_.history.Trim(stepped);
    styles_.Sweep();
    state_.workspace.assets.Sweep();
    const bool idle = styles_.empty();
    if (idle) state_.shadow_maps = {};
    state_.shadow_maps.Trim();
    state_.workspace.targets.Trim(idle ? 0 : kIdleTargetPixels);
    state_.readback.Trim(idle ? 0 : kIdleReadbackBytes);
  }

  gl::Context context_;  // First, so that it outlives every GL object.
  raster::DerivedCache<Contents, std::vector<raster::SurfaceStyles>> styles_;
  raster::EngineState state_;
};

}  // namespace

std::unique_ptr<Engine> MakeRasterEngine(const DeviceInfo& device) {
  return std::make_unique<RasterEngine>(device);
}

}  // namespace farlight
