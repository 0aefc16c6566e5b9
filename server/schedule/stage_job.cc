#include "server/schedule/stage_job.h"

#include "renderer/composite/catcher_paint.h"
#include "renderer/sensor/film.h"

namespace farlight {
namespace {

using namespace composite;  // NOLINT(google-build-using-namespace)

// The light on the catchers only sets their albedo, and is found in one go.
View Rough(View view) {
  view.camera = view.camera.Shrunk(128 * 96);
  view.settings.samples = 64;
  view.settings.max_bounces = std::min(view.settings.max_bounces, 4);
  view.settings.denoise = false;
  return view;
}

View WithoutEffects(View view) {
  view.settings.ambient_occlusion = view.settings.reflections = view.settings.denoise = false;
  return view;
}

}  // namespace

StageJob::Pass::Pass(RenderWorker& worker, std::shared_ptr<const Snapshot> staged, const View& view)
    : snapshot(std::move(staged)) {
  const DrawRequest request{view, 1 << kLightLayer};
  if (view.settings.engine == EngineKind::kPath) {
    tracing.emplace(*snapshot, request, Layers());
  } else {
    drawn = worker.Enqueue(snapshot, {request});
  }
}

Image StageJob::Pass::Light() const {
  if (!tracing) return drawn.get().frames[0][kLightLayer];
  Layers layers;
  tracing->Show(layers);
  return layers[kLightLayer];
}

Image StageJob::Pass::Finish() {
  while (tracing && !tracing->done()) tracing->Advance();
  return Light();
}

StageJob::StageJob(RenderWorker& worker, std::shared_ptr<const Snapshot> snapshot,
                   const View& view) {
  const bool catchers = snapshot->contents->has_catchers;
  Image sky;
  if (catchers && !view.camera.plate && snapshot->environment && snapshot->environment->skybox) {
    View drawn = WithoutEffects(view);
    drawn.settings.engine = EngineKind::kRaster;
    drawn.settings.shading = Shading::kPbr;
    sky = passes_[kBackdrop].emplace(worker, Staged(*snapshot, kBackdrop), drawn).Finish();
  }
  if (ShowsCatchers(*snapshot->contents, view.settings)) {
    const Image grey = Pass(worker, Staged(*snapshot, kCatchers), Rough(view)).Finish();
    const double exposure =
        view.settings.known_exposure() * (view.settings.metered ? 1 : sensor::Meter(grey));
    snapshot = WithPaintedCatchers(*snapshot, view, BackdropOf(view, sky), grey, exposure);
  }
  passes_[kWhole].emplace(worker, Staged(*snapshot, kWhole), view);
  if (catchers) {
    passes_[kCatchers].emplace(worker, Staged(*snapshot, kCatchers), view);
    passes_[kMatte].emplace(worker, Staged(*snapshot, kMatte), WithoutEffects(view));
  }
  for (const std::optional<Pass>& pass : passes_) {
    if (pass && pass->drawn.valid()) pass->drawn.wait();
  }
}

void StageJob::Advance() {
  trace::Tracing* last = nullptr;
  for (std::optional<Pass>& pass : passes_) {
    if (pass && pass->tracing && (last == nullptr || pass->tracing->progress() < last->progress()))
      last = &*pass->tracing;
  }
  if (last != nullptr) last->Advance();
}

double StageJob::progress() const {
  double least = 1;
  for (const std::optional<Pass>& pass : passes_) {
    if (pass && pass->tracing) least = std::min(least, pass->tracing->progress());
  }
  return least;
}

double StageJob::samples() const {
  const std::optional<Pass>& whole = passes_[kWhole];
  return whole && whole->tracing ? whole->tracing->samples() : 0;
}

sensor::Stages StageJob::Show() const {
  sensor::Stages stages;
  std::ranges::transform(passes_, stages.begin(), [](const std::optional<Pass>& pass) {
    return pass ? pass->Light() : Image();
  });
  return stages;
}

}  // namespace farlight
