#include "renderer/raster/illumination.h"

#include "renderer/core/digest.h"
#include "renderer/raster/blend_pass.h"
#include "renderer/raster/lighting_pass.h"
#include "renderer/raster/lighting_setup.h"
#include "renderer/raster/refraction_pass.h"

namespace farlight::raster {

Samples Illuminate(Workspace& workspace, ShadowMaps& shadow_maps, const ViewLights& view,
                   const GeometryInputs& opaque, const GeometryInputs& blended,
                   const GBuffer& gbuffer, Screen& screen) {
  const QualityLevel quality = LevelOf(view.settings.quality);
  const int supersampling = quality.supersampling;
  std::optional<BlendPass> blend;
  if (!blended.drawables.empty()) blend.emplace(workspace, blended, gbuffer);
  const auto set_up = [&](std::span<const LightLayout> group, const Shadows& shadows, bool first) {
    return SetUpLighting(workspace, {view.snapshot, opaque.frustum, group, shadows, first,
                                     view.sky_pixels_per_radian, supersampling});
  };
  const auto shadows_of = [&](size_t group) {
    return shadow_maps.Update(workspace, view.groups[group], view.drawables, view.snapshot.scene,
                              Hash(view.index, group));
  };
  gl::PooledTarget total;
  for (size_t i = 0; i < view.groups.size() - (view.has_sources() ? 1 : 0); ++i) {
    Lighting lighting = set_up(view.groups[i], shadows_of(i), i == 0);
    const gl::PooledTarget lists =
        lighting.inputs.switches.LISTED != 0 ? ListLights(workspace, gbuffer, lighting) : nullptr;
    if (lists) lighting.inputs.images.push_back(InputOf(UNIT_TILE_LIGHTS, *lists));
    const gl::PooledTarget radiance =
        ShadeGBuffer(workspace, gbuffer, lighting, opaque.look.shading);
    ShadeForward(workspace, opaque, gbuffer, lighting, *radiance);
    if (blend) blend->Shade(lighting.inputs);
    if (total) AddRadiance(workspace, *radiance, *total);
    if (!total) total = radiance;
  }
  const bool own_screen = !screen.radiance;
  if (own_screen) screen.radiance = total;
  const Effects effects{view.settings.occludes(), view.settings.reflects(), view.has_sources(),
                        quality.fine_occlusion};
  if (!blend && !effects.any()) return {total};

  if (own_screen && effects.any()) {
    const Lighting lighting =
        effects.sources ? set_up(view.groups.back(), shadows_of(view.groups.size() - 1), true)
                        : set_up({}, {}, true);
    screen.gains = FindGains(workspace, screen, lighting.inputs, effects);
  }
  // With no lights, so that these programs do not vary with them.
  const ShaderInputs surroundings = set_up({}, {}, true).inputs;
  screen.SetUniforms(workspace, opaque.frustum);
  // Once for each pixel costs far less than once for each sample.
  if (screen.gains.any() && !blend && supersampling > 1) return {total, screen.gains};
  if (screen.gains.any()) ApplyGains(workspace, gbuffer, screen, *total);
  if (opaque.look.shading == Shading::kPbr)
    Refract(workspace, blended, gbuffer, screen, surroundings, *total);
  if (blend) blend->Composite(*total);
  return {total};
}

}  // namespace farlight::raster
