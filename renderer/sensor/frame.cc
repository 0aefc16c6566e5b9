#include "renderer/sensor/frame.h"

#include "renderer/sensor/cast_hits.h"
#include "renderer/sensor/film.h"
#include "renderer/sensor/ray_work.h"
#include "renderer/sensor/reports.h"

namespace farlight::sensor {
namespace {

constexpr Outputs kPictures(1 << kColor | 1 << kRadiance | 1 << kFalseColor);

// Adds the outputs that come from light, and the exposure.
void AddPictures(const Contents& contents, const View& view, const Layers& layers,
                 const Stages& stages, Frame& frame) {
  const Settings& settings = view.settings;
  const Image& whole = stages[composite::kWhole];
  const composite::Overlay overlay =
      whole.pixels ? composite::Differ(stages) : composite::Overlay();
  const composite::Backdrop backdrop =
      IsComposite(contents, view) && whole.pixels
          ? composite::BackdropOf(view, stages[composite::kBackdrop])
          : composite::Backdrop();
  Image light = layers[kLightLayer];
  if (backdrop.pixels.pixels && !backdrop.displayed) light = RadianceOf(overlay, backdrop, 1);
  if (!settings.metered && (light.pixels || whole.pixels))
    frame.exposure *= Meter(light.pixels ? light : whole);
  const auto noisy = [&](const Image& image) {
    return image.pixels && view.camera.noise.in_light() ? WithNoise(image, view, frame.exposure)
                                                        : image;
  };
  const composite::Overlay seen{noisy(overlay.own), overlay.clear};
  light = noisy(light);
  if (view.outputs[kColor]) {
    frame.outputs[kColor] = layers[kColorLayer].pixels ? layers[kColorLayer]
                            : backdrop.displayed
                                ? DevelopOverlay(seen, backdrop.pixels, settings, frame.exposure)
                                : Develop(light, settings, frame.exposure);
  }
  if (view.outputs[kRgba])
    frame.outputs[kRgba] = DevelopOverlay(seen, {}, settings, frame.exposure);
  if (backdrop.displayed && (view.outputs[kRadiance] || view.outputs[kFalseColor]))
    light = RadianceOf(seen, backdrop, frame.exposure);
  if (view.outputs[kRadiance]) frame.outputs[kRadiance] = light;
  if (view.outputs[kFalseColor]) frame.outputs[kFalseColor] = FalseColor(light);
}

}  // namespace

bool NeedsStages(const Contents& contents, const View& view) {
  return view.outputs[kRgba] || (IsComposite(contents, view) && (view.outputs & kPictures).any());
}

std::bitset<kLayerCount> LayersFor(const Contents& contents, const View& view) {
  const Outputs wants = IsComposite(contents, view) ? view.outputs & ~kPictures : view.outputs;
  const bool developed_here = view.settings.engine == EngineKind::kPath || !view.settings.metered ||
                              view.camera.noise.in_light();
  std::bitset<kLayerCount> layers;
  layers[kColorLayer] = wants[kColor] && !developed_here;
  layers[kLightLayer] = wants[kRadiance] || wants[kFalseColor] || (wants[kColor] && developed_here);
  layers[kIrradianceLayer] = wants[kIrradiance];
  layers[kTriangleLayer] = wants[kNormals] || wants[kAlbedo] || wants[kIrradiance] ||
                           (wants[kFlow] && !view.flow.parts.empty());
  const bool points = layers[kTriangleLayer] || wants[kFlow];
  layers[kDepthLayer] = points || wants[kDepth];
  layers[kSurfaceLayer] =
      points || wants[kLabel] || wants[kInstance] || wants[kNames] || wants[kObjects];
  return layers;
}

Frame MakeFrame(const Snapshot& snapshot, const View& view, const Layers& layers,
                const Stages& stages) {
  Frame frame{.exposure = view.settings.known_exposure()};
  AddPictures(*snapshot.contents, view, layers, stages, frame);
  const HitFrame hits{snapshot, view, layers};
  const auto make = [&](Output output, const auto& maker, const auto&... arguments) {
    if (view.outputs[output]) frame.outputs[output] = maker(arguments...);
  };
  make(kDepth, MakeDepth, hits);
  make(kLabel, MakeLabels, hits);
  make(kInstance, MakeInstances, hits);
  make(kNormals, MakeNormals, hits);
  make(kAlbedo, MakeAlbedo, hits);
  make(kFlow, MakeFlow, hits);
  make(kIrradiance, [&] { return layers[kIrradianceLayer]; });
  make(kNames, ReportNames, hits);
  make(kObjects, [&] {
    const auto scene = RaySceneFor(snapshot, view.world_from_camera.translation());
    return ReportObjects(hits, CountUnhiddenPixels(*scene, view));
  });
  make(kCameraReport, ReportCamera, view, frame.exposure);
  return frame;
}

}  // namespace farlight::sensor
