#include "renderer/raster/resolve_pass.h"

#include "renderer/raster/quality.h"
#include "renderer/shading/display.h"

namespace farlight::raster {
namespace {

// By ToneMap.
constexpr std::array kToneMaps{"ToneMapNeutral", "ToneMapFilmic", "ToneMapAces", "ToneMapNone",
                               "ToneMapDirect"};

// The change of slope, between neighbouring pixels, that counts as a crease.
constexpr double kCreaseSlope = 0.5;

struct ResolveBlock {
  shading::vec4 background;
  shading::vec3 exposure;
  float crease;
  shading::vec2 size;
};

// What display.glsl writes to, and its defines.
struct Display {
  ResolvedImages images;
  gl::PassState state;
  std::string defines;
};

Display SetUpDisplay(Workspace& workspace, Extent size, const Settings& settings,
                     std::bitset<kLayerCount> layers, double crease) {
  Display display{{layers[kColorLayer] ? workspace.targets.Acquire(size, GL_RGBA8) : nullptr,
                   layers[kLightLayer] ? workspace.targets.Acquire(size, GL_RGBA32F) : nullptr},
                  {.viewport = {0, 0, size.width, size.height}},
                  Define("COLOR", layers.test(kColorLayer)) +
                      Define("RADIANCE", layers.test(kLightLayer)) + "#define TONE_MAP " +
                      kToneMaps.at(static_cast<size_t>(settings.tone_map)) + "\n"};
  for (const gl::PooledTarget& target : {display.images.color, display.images.light}) {
    if (target) display.state.colors.push_back(target->name());
  }
  const Eigen::Vector3d& srgb = settings.background_srgb;
  workspace.SetUniforms(
      BLOCK_RESOLVE,
      ResolveBlock{{shading::LinearBackground({srgb.x(), srgb.y(), srgb.z()}), 0},
                   settings.white_gains * static_cast<float>(settings.known_exposure()),
                   static_cast<float>(crease),
                   {size.width, size.height}});
  return display;
}

}  // namespace

ResolvedImages Resolve(Workspace& workspace, const Frustum& frustum, const gl::Target& gbuffer,
                       const Samples& samples, const Settings& settings,
                       std::bitset<kLayerCount> layers) {
  const QualityLevel quality = LevelOf(settings.quality);
  const Extent size{frustum.size.width / quality.supersampling,
                    frustum.size.height / quality.supersampling};
  auto [images, state, defines] = SetUpDisplay(workspace, size, settings, layers,
                                               std::max(kCreaseSlope / frustum.Resolution(), 1e-4));
  glBindTextureUnit(UNIT_RADIANCE, samples.radiance->name());
  glBindTextureUnit(UNIT_GBUFFER, gbuffer.name());
  defines += Define("SUPERSAMPLING", quality.supersampling) + Define("GAINS", samples.lack_gains) +
             Define("FIND_EDGES", quality.smooth_edges) +
             Define("ORTHOGRAPHIC", !frustum.perspective);

  const gl::PooledTarget edges =
      quality.smooth_edges ? workspace.targets.Acquire(size, GL_DEPTH_COMPONENT32F) : nullptr;
  state.depth = edges ? edges->name() : 0;
  state.depth_test = GL_ALWAYS;
  const gl::RenderPass pass(state);
  workspace.DrawFullScreen("resolve.vert", "resolve.frag", defines);
  if (quality.smooth_edges) {
    // The first draw marked edges in depth. The early depth test skips all other pixels, which a
    // branch would not do on llvmpipe.
    glDepthFunc(GL_LESS);
    glDepthMask(GL_FALSE);
    workspace.DrawFullScreen("resolve.vert", "smooth_edges.frag", defines);
  }
  return images;
}

ResolvedImages Warp(Workspace& workspace, const gl::Target& light, const gl::Target& places,
                    const Settings& settings, std::bitset<kLayerCount> layers) {
  const auto [images, state, defines] = SetUpDisplay(workspace, places.size, settings, layers, 0);
  glBindTextureUnit(UNIT_RADIANCE, light.name());
  glBindTextureUnit(UNIT_WARP, places.name());
  const gl::RenderPass pass(state);
  workspace.DrawFullScreen("resolve.vert", "warp.frag",
                           defines + Define("SHARP", LevelOf(settings.quality).supersampling > 1));
  return images;
}

}  // namespace farlight::raster
