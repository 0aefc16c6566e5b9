#include "renderer/sensor/frame.h"

#include "renderer/sensor/cast_hits.h"
#include "renderer/sensor/film.h"
#include "renderer/sensor/ray_work.h"
#include "renderer/sensor/reports.h"

namespace farlight::sensor {

std::bitset<kLayerCount> LayersFor(const View& view) {
  const Outputs& wants = view.outputs;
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

Frame MakeFrame(const Snapshot& snapshot, const View& view, const Layers& layers) {
  const Settings& settings = view.settings;
  Image light = layers[kLightLayer];
  Frame frame{.exposure = settings.known_exposure()};
  if (light.pixels && !settings.metered) frame.exposure *= Meter(light);
  if (light.pixels && view.camera.noise.in_light()) light = WithNoise(light, view, frame.exposure);

  const HitFrame hits{snapshot, view, layers};
  const auto make = [&](Output output, const auto& maker, const auto&... arguments) {
    if (view.outputs[output]) frame.outputs[output] = maker(arguments...);
  };
  make(kColor, [&] {
    return layers[kColorLayer].pixels ? layers[kColorLayer]
                                      : Develop(light, settings, frame.exposure);
  });
  make(kRadiance, [&] { return light; });
  make(kFalseColor, FalseColor, light);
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
