#include "server/schedule/frame_job.h"

#include "renderer/core/parallel.h"
#include "renderer/scene/lens.h"
#include "renderer/sensor/frame.h"
#include "renderer/sensor/ray_work.h"
#include "renderer/sensor/vast_surfaces.h"

namespace farlight {
namespace {

constexpr std::bitset<kLayerCount> kHitLayers(1 << kDepthLayer | 1 << kSurfaceLayer |
                                              1 << kTriangleLayer);

// Past this many triangles in a scene, rays are faster than a software rasteriser.
constexpr uint64_t kSoftwareTriangles = 60'000;

bool CastsRays(const Contents& contents, const View& view, const DeviceInfo& device) {
  const Lens lens(view.camera);
  return lens.curved() || lens.orthographic() ||
         (!device.gpu && contents.triangles > kSoftwareTriangles);
}

EncodedFrame EncodeFrame(Shot shot, const sensor::Frame& frame) {
  std::vector<std::string> images(shot.encodings.size());
  ParallelFor(images.size(), [&](size_t i) {
    const auto& output = frame.outputs[shot.encodings[i].output];
    const auto* image = std::get_if<Image>(&output);
    images[i] =
        image != nullptr ? Encode(*image, shot.encodings[i]) : std::get<std::string>(output);
  });
  return {std::move(shot), frame.exposure, std::move(images)};
}

}  // namespace

FrameJob::FrameJob(RenderWorker& worker, Shoot shoot) : shoot_(std::move(shoot)) {
  vast_ = sensor::HasVastSurface(*shoot_.snapshot->contents);
  std::vector<DrawRequest> requests;
  for (size_t i = 0; i < shoot_.shots.size(); ++i) {
    const View& view = shoot_.shots[i].view;
    std::bitset<kLayerCount> layers = sensor::LayersFor(view);
    if ((layers & kHitLayers).any() &&
        CastsRays(*shoot_.snapshot->contents, view, worker.device())) {
      cast_shots_.push_back(i);
      layers &= ~kHitLayers;
    }
    if (layers[kDepthLayer] && vast_) layers |= kHitLayers;
    if (layers.none()) continue;
    drawn_shots_.push_back(i);
    requests.push_back({view, layers});
  }
  if (!requests.empty()) drawn_ = worker.Enqueue(shoot_.snapshot, std::move(requests));
}

EncodedFrames FrameJob::Finish() {
  const Snapshot& snapshot = *shoot_.snapshot;
  std::vector<Shot>& shots = shoot_.shots;
  Stopwatch stopwatch;
  std::vector<Layers> layers(shots.size());
  for (const size_t i : cast_shots_) layers[i] = sensor::HitsFor(snapshot, shots[i].view);
  const double casting = stopwatch.Lap();

  const DrawnFrames drawn = drawn_.valid() ? drawn_.get() : DrawnFrames();
  stopwatch.Lap();
  for (size_t i = 0; i < drawn_shots_.size(); ++i) {
    Layers& whole = layers[drawn_shots_[i]];
    for (int layer = 0; layer < kLayerCount; ++layer) {
      if (drawn.frames[i][layer].pixels) whole[layer] = drawn.frames[i][layer];
    }
    if (vast_ && drawn.frames[i][kDepthLayer].pixels)
      whole[kDepthLayer] = sensor::CorrectDepth(snapshot, shots[drawn_shots_[i]].view, whole);
  }
  std::vector<sensor::Frame> frames(shots.size());
  ParallelFor(shots.size(),
              [&](size_t i) { frames[i] = sensor::MakeFrame(snapshot, shots[i].view, layers[i]); });

  EncodedFrames result{snapshot.version, shoot_.time, std::vector<EncodedFrame>(shots.size()),
                       drawn.timing};
  result.timing.draw = std::max(result.timing.draw, casting) + stopwatch.Lap();
  ParallelFor(shots.size(),
              [&](size_t i) { result.frames[i] = EncodeFrame(std::move(shots[i]), frames[i]); });
  result.timing.encode = stopwatch.Lap();
  return result;
}

}  // namespace farlight
