#include "server/schedule/frame_job.h"

#include "renderer/core/error.h"
#include "renderer/core/metrics.h"
#include "renderer/core/parallel.h"
#include "renderer/scene/lens.h"
#include "renderer/sensor/frame.h"
#include "renderer/sensor/ray_work.h"
#include "renderer/sensor/vast_surfaces.h"

namespace farlight {
namespace {

// Past this many triangles in a scene, and one for every few pixels, rays are faster than a
// software rasteriser.
constexpr uint64_t kSoftwareTriangles = 60'000;
constexpr uint64_t kPixelsATriangle = 5;

bool CastsRays(const Contents& contents, const View& view, const DeviceInfo& device) {
  const Lens lens(view.camera);
  return view.settings.engine == EngineKind::kPath || lens.curved() || lens.orthographic() ||
         (!device.gpu && contents.triangles > std::max(kSoftwareTriangles,
                                                       view.camera.size.area() / kPixelsATriangle));
}

std::vector<std::string> EncodeImages(const Shot& shot, const sensor::Frame& frame) {
  std::vector<std::string> images(shot.encodings.size());
  ParallelFor(images.size(), [&](size_t i) {
    const auto& output = frame.outputs[shot.encodings[i].output];
    const auto* image = std::get_if<Image>(&output);
    images[i] =
        image != nullptr ? Encode(*image, shot.encodings[i]) : std::get<std::string>(output);
  });
  return images;
}

void Count(const EncodedFrames& made) {
  metrics::frames.Add(static_cast<double>(made.frames.size()));
  metrics::queue_seconds.Add(made.timing.queue / 1000);
  metrics::draw_seconds.Add(made.timing.draw / 1000);
  metrics::readback_seconds.Add(made.timing.readback / 1000);
  metrics::encode_seconds.Add(made.timing.encode / 1000);
}

}  // namespace

FrameJob::FrameJob(RenderWorker& worker, Shoot shoot)
    : worker_(&worker),
      shoot_(std::move(shoot)),
      vast_(sensor::HasVastSurface(*shoot_.snapshot->contents)) {
  std::vector<DrawRequest> requests;
  for (const Shot& shot : shoot_.shots) {
    Part& part = parts_.emplace_back();
    const std::bitset<kLayerCount> layers =
        sensor::LayersFor(*shoot_.snapshot->contents, shot.view);
    if (CastsRays(*shoot_.snapshot->contents, shot.view, worker.device()))
      part.cast = layers & kHitLayers;
    (shot.view.settings.engine == EngineKind::kPath ? part.traced : part.drawn) =
        layers & ~part.cast;
    if (part.drawn[kDepthLayer] && vast_) part.drawn |= kHitLayers;
    if (part.drawn.any()) requests.push_back({shot.view, part.drawn});
  }
  if (!requests.empty()) drawn_ = worker.Enqueue(shoot_.snapshot, std::move(requests));
}

void FrameJob::Begin() {
  const Snapshot& snapshot = *shoot_.snapshot;
  Stopwatch stopwatch;
  for (size_t i = 0; i < parts_.size(); ++i) {
    Part& part = parts_[i];
    const View& view = shoot_.shots[i].view;
    if (part.cast.any()) part.layers = sensor::HitsFor(snapshot, view);
    if (part.traced.any())
      part.tracing.emplace(snapshot, DrawRequest{view, part.traced}, part.layers);
    if (sensor::NeedsStages(*snapshot.contents, view))
      part.stages.emplace(*worker_, shoot_.snapshot, view);
  }
  const double casting = stopwatch.Lap();

  const DrawnFrames drawn = drawn_.valid() ? drawn_.get() : DrawnFrames();
  stopwatch.Lap();
  auto from_device = drawn.frames.begin();
  for (size_t i = 0; i < parts_.size(); ++i) {
    Part& part = parts_[i];
    if (part.drawn.none()) continue;
    for (int layer = 0; layer < kLayerCount; ++layer) {
      if (part.drawn[layer]) part.layers[layer] = (*from_device)[layer];
    }
    ++from_device;
    if (part.drawn[kDepthLayer] && vast_)
      part.layers[kDepthLayer] = sensor::CorrectDepth(snapshot, shoot_.shots[i].view, part.layers);
  }
  timing_.emplace(drawn.timing).draw = std::max(drawn.timing.draw, casting) + stopwatch.Lap();
}

bool FrameJob::Advance(std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  if (!timing_) Begin();
  Stopwatch stopwatch;
  const auto finished = [&] { return std::ranges::all_of(parts_, &Part::done); };
  while (!finished()) {
    Part& part = parts_[turn_++ % parts_.size()];
    if (part.done()) continue;
    part.tracing && !part.tracing->done() ? part.tracing->Advance() : part.stages->Advance();
    if (std::chrono::steady_clock::now() >= deadline) break;
  }
  timing_->draw += stopwatch.Lap();
  return finished();
}

EncodedFrames FrameJob::Finish(const std::function<bool()>& wanted) {
  do {
    // What a device has been given is waited for, so that it counts in the queue until it is drawn.
    if (!drawn_.valid() && !wanted()) Fail(ErrorCode::kCancelled, "the call was cancelled");
  } while (!Advance(kSlice));
  return Encode();
}

EncodedFrames FrameJob::Encode() {
  const std::vector<Shot>& shots = shoot_.shots;
  EncodedFrames result{shoot_.snapshot->version, shoot_.time,
                       std::vector<EncodedFrame>(shots.size()), timing_.value_or(Timing())};
  Stopwatch stopwatch;
  std::vector<sensor::Frame> frames(shots.size());
  ParallelFor(shots.size(), [&](size_t i) {
    Part& part = parts_[i];
    if (part.tracing) part.tracing->Show(part.layers);
    frames[i] = sensor::MakeFrame(*shoot_.snapshot, shots[i].view, part.layers,
                                  part.stages ? part.stages->Show() : sensor::Stages());
    result.frames[i] = {shots[i], frames[i].exposure, part.tracing ? part.tracing->samples() : 0,
                        part.tracing ? part.tracing->progress() : 1};
    if (!part.stages) return;
    result.frames[i].samples = part.stages->samples();
    result.frames[i].progress = std::min(result.frames[i].progress, part.stages->progress());
  });
  result.timing.draw += stopwatch.Lap();
  ParallelFor(shots.size(),
              [&](size_t i) { result.frames[i].images = EncodeImages(shots[i], frames[i]); });
  result.timing.encode = stopwatch.Lap();
  if (std::ranges::all_of(parts_, &Part::done)) Count(result);
  return result;
}

}  // namespace farlight
