#include "renderer/raster/resolve_pass.h"

#include "renderer/raster/pixel_pass.h"
#include "renderer/raster/quality.h"
#include "renderer/shading/display.h"

namespace farlight::raster {
namespace {

// The change of slope, between neighbouring pixels, that counts as a crease.
constexpr double kCreaseSlope = 0.5;

// As display.glsl has it.
struct DisplayBlock {
  shading::vec4 background;
  shading::vec4 exposure_and_crease;
};

ResolvedImages Show(Workspace& workspace, PixelShader shader, ShaderInputs inputs, Extent size,
                    const Settings& settings, std::bitset<kLayerCount> layers, double crease) {
  ResolvedImages images{
      layers[kColorLayer] ? workspace.targets.Acquire(size, GL_RGBA8) : nullptr,
      layers[kLightLayer] ? workspace.targets.Acquire(size, GL_RGBA32F) : nullptr};
  inputs.switches.TONE_MAP = static_cast<int>(settings.tone_map);
  inputs.switches.COLOR = layers[kColorLayer];
  inputs.switches.RADIANCE = layers[kLightLayer];
  const Eigen::Vector3d& srgb = settings.background_srgb;
  workspace.SetUniforms(
      BLOCK_DISPLAY,
      DisplayBlock{{shading::LinearBackground({srgb.x(), srgb.y(), srgb.z()}), 0},
                   {settings.white_gains * static_cast<float>(settings.known_exposure()), crease}});
  RunPixels(workspace, shader, inputs, {images.light.get(), images.color.get()});
  return images;
}

}  // namespace

ResolvedImages Resolve(Workspace& workspace, const Frustum& frustum, const gl::Target& gbuffer,
                       const Samples& samples, const Settings& settings,
                       std::bitset<kLayerCount> layers) {
  const QualityLevel quality = LevelOf(settings.quality);
  const double crease = std::max(kCreaseSlope / frustum.Resolution(), 1e-4);
  const auto reading = [&](const gl::Target& radiance, int side, bool smooth) {
    return ShaderInputs{
        .switches = {.ORTHOGRAPHIC = !frustum.perspective,
                     .SUPERSAMPLING = side,
                     .FIND_EDGES = smooth},
        .images = {InputOf(UNIT_RADIANCE, radiance), InputOf(UNIT_GBUFFER, gbuffer)}};
  };
  const int side = quality.supersampling;
  const gl::PooledTarget light = side == 1
                                     ? samples.radiance
                                     : Show(workspace, PixelShader::kResolvePixel,
                                            reading(*samples.radiance, 1, quality.smooth_edges),
                                            frustum.size, settings, 1 << kLightLayer, crease)
                                           .light;
  ShaderInputs inputs = reading(*light, side, quality.smooth_edges && side == 1);
  inputs.switches.GAINS = samples.gains.any();
  if (samples.gains.any()) inputs = inputs.With(samples.gains.Inputs());
  return Show(workspace, PixelShader::kResolvePixel, inputs,
              {frustum.size.width / side, frustum.size.height / side}, settings, layers, crease);
}

ResolvedImages Warp(Workspace& workspace, const gl::Target& light, const gl::Target& places,
                    const Settings& settings, std::bitset<kLayerCount> layers) {
  return Show(workspace, PixelShader::kWarpPixel,
              {.switches = {.SUPERSAMPLING = LevelOf(settings.quality).supersampling},
               .images = {InputOf(UNIT_RADIANCE, light), InputOf(UNIT_WARP, places)}},
              places.size, settings, layers, 0);
}

}  // namespace farlight::raster
