#include "server/wire/settings.h"

#include "renderer/trace/denoiser.h"
#include "server/wire/fields.h"

namespace farlight::wire {
namespace {

void ApplyTracing(const v1::Settings& message, Settings& settings) {
  if (message.has_samples())
    settings.samples = static_cast<uint32_t>(
        Number("samples", message.samples(), {1, limits::kSamples, "a number from 1 to 1048576"}));
  if (message.has_max_bounces())
    settings.max_bounces = static_cast<int>(
        Number("max_bounces", message.max_bounces(), {0, limits::kBounces, "a number up to 1000"}));
  if (message.has_noise_target())
    settings.noise_target = Number("noise_target", message.noise_target(), kUnit);
  if (message.has_denoise()) settings.denoise = message.denoise();
  if (settings.denoise && settings.engine == EngineKind::kPath)
    At("denoise", trace::RequireDenoiser);
}

shading::vec3 GainsFor(double kelvin) {
  if (kelvin == 0) return shading::vec3(1);
  const Eigen::Vector3d white = ColorOfTemperature(
      Number("white_balance_k", kelvin, {2000, 20000, "0, or kelvin from 2000 to 20000"}));
  return {1 / white.x(), 1 / white.y(), 1 / white.z()};
}

// Saturation-based speed (ISO 12232): 78 / (0.65 * 100) = 1.2.
double FromEv100(double ev100) { return 1 / (1.2 * std::exp2(ev100)); }

void ApplyMetering(const v1::Settings& message, Settings& settings) {
  const Range stops{-38, 38, "an exposure value from -38 to 38"};
  if (message.has_ev100()) settings.metered = FromEv100(Number("ev100", message.ev100(), stops));
  if (message.has_auto_exposure())
    settings.metered = message.auto_exposure() ? std::nullopt : std::optional(1.0);
  if (!message.has_camera_exposure()) return;
  const v1::CameraExposure& camera = message.camera_exposure();
  const double aperture = Number("camera_exposure.aperture", camera.aperture(), kPositive);
  const double shutter = Number("camera_exposure.shutter_s", camera.shutter_s(), kPositive);
  const double iso = Number("camera_exposure.iso", camera.iso(), kPositive);
  settings.metered = FromEv100(
      Number("camera_exposure", std::log2(aperture * aperture / shutter * 100 / iso), stops));
}

}  // namespace

void Apply(const v1::Settings& message, Settings& settings) {
  if (message.has_engine())
    settings.engine =
        Choice<EngineKind>("engine", message.engine(), v1::Settings::Engine_ARRAYSIZE);
  ApplyTracing(message, settings);
  if (message.has_quality())
    settings.quality =
        Choice<Quality>("quality", message.quality(), v1::Settings::Quality_ARRAYSIZE);
  if (message.has_tone_map())
    settings.tone_map =
        Choice<ToneMap>("tone_map", message.tone_map(), v1::Settings::ToneMap_ARRAYSIZE);
  if (message.has_exposure()) settings.exposure = Number("exposure", message.exposure(), kPositive);
  ApplyMetering(message, settings);
  if (message.has_shading())
    settings.shading =
        Choice<Shading>("shading", message.shading(), v1::Settings::Shading_ARRAYSIZE);
  if (settings.shading != Shading::kPbr && settings.engine == EngineKind::kPath)
    Reject("shading: the path engine has only 'pbr'");
  if (message.has_white_balance_k()) settings.white_gains = GainsFor(message.white_balance_k());
  if (message.has_ambient_occlusion()) settings.ambient_occlusion = message.ambient_occlusion();
  if (message.has_reflections()) settings.reflections = message.reflections();
  if (message.has_seed()) settings.seed = message.seed();
  if (!message.background().empty())
    settings.background_srgb = Numbers<3>("background", message.background(), kUnit);
}

}  // namespace farlight::wire
