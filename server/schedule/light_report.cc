#include "server/schedule/light_report.h"

#include <cstring>

#include "renderer/core/error.h"
#include "renderer/core/text.h"
#include "renderer/shading/color.h"

namespace farlight {
namespace {

constexpr double kPixels = 160 * 120;

Shot Small(Shot shot) {
  Camera& camera = shot.view.camera;
  camera = camera.Shrunk(kPixels);
  camera.plate = nullptr;
  camera.noise = {};
  shot.view.outputs = 1 << kRadiance | 1 << kDepth;
  shot.encodings = {{kRadiance}, {kDepth}};
  return shot;
}

double MeanOverSurfaces(const EncodedFrame& frame) {
  double sum = 0;
  size_t count = 0;
  for (size_t i = 0; i < frame.shot.view.camera.size.area(); ++i) {
    shading::vec3 radiance;
    float depth = 0;
    std::memcpy(&radiance, &frame.images[0][i * sizeof(radiance)], sizeof(radiance));
    std::memcpy(&depth, &frame.images[1][i * sizeof(depth)], sizeof(depth));
    if (std::isinf(depth)) continue;
    sum += shading::Luminance(radiance);
    ++count;
  }
  return sum / static_cast<double>(std::max<size_t>(count, 1));
}

}  // namespace

std::shared_ptr<const Snapshot> WithOneLight(const Snapshot& snapshot, const std::string& name) {
  Contents contents = *snapshot.contents;
  const auto other = [&](uint32_t node) { return contents.links[node].name != name; };
  std::erase_if(contents.lamps, [&](const Lamp& lamp) { return other(lamp.node); });
  if (contents.lamps.empty()) Reject("solo: the scene has no light named {}", Quoted(name));
  for (Surface& surface : contents.surfaces) {
    if (surface.lamp && other(surface.node)) surface.material.base_color = {};
  }
  return snapshot.With(std::move(contents), Environment{.intensity = 0});
}

LightReport ReportLights(RenderWorker& worker, Shoot shoot, const std::function<bool()>& wanted) {
  if (shoot.shots.size() != 1)
    Reject("view.camera: the scene has {} cameras; name one", shoot.shots.size());
  const std::shared_ptr<const Snapshot> whole = shoot.snapshot;
  shoot.shots = {Small(shoot.shots[0])};
  Contents dark = *whole->contents;
  dark.has_catchers = false;
  for (Surface& surface : dark.surfaces) {
    if (surface.lamp) surface.material.base_color = {};
  }
  // A black environment keeps the headlamp off.
  const auto measure = [&](std::vector<Lamp> lamps, std::optional<Environment> environment) {
    dark.lamps = std::move(lamps);
    if (environment) environment->skybox = false;
    shoot.snapshot = whole->With(dark, environment);
    if (!wanted()) Fail(ErrorCode::kCancelled, "the call was cancelled");
    return MeanOverSurfaces(FrameJob(worker, shoot).Finish(wanted).frames[0]);
  };
  const Environment black{.intensity = 0};
  LightReport report{.emission = measure({}, black)};
  const auto beyond_emission = [&](double luminance) {
    return std::max(luminance - report.emission, 0.0);
  };
  if (whole->environment) report.environment = beyond_emission(measure({}, whole->environment));
  if (whole->needs_headlamp()) {
    const double luminance = beyond_emission(measure({}, std::nullopt));
    report.lights.push_back({"", luminance, luminance / Headlamp().intensity});
  }
  for (Lamp lamp : whole->contents->lamps) {
    const double given = lamp.light.intensity;
    if (given == 0) lamp.light.intensity = 1;
    const double unit = beyond_emission(measure({lamp}, black)) / lamp.light.intensity;
    report.lights.push_back({whole->contents->links[lamp.node].name, unit * given, unit});
  }
  return report;
}

}  // namespace farlight
