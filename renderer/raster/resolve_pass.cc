#include "renderer/raster/resolve_pass.h"

#include "renderer/raster/quality.h"
#include "renderer/shading/color.h"

namespace farlight::raster {
namespace {

// By ToneMap.
constexpr std::array kToneMaps{"ToneMapNeutral", "ToneMapFilmic", "ToneMapAces", "ToneMapNone"};

// The change of slope, between neighbouring pixels, that counts as a crease.
constexpr double kCreaseSlope = 0.5;

struct ResolveBlock {
  Eigen::Vector4f background;
  Eigen::Vector2f size;
  float exposure;
  float crease;
};

}  // namespace

ResolvedImages Resolve(Workspace& workspace, const Frustum& frustum, const gl::Target& gbuffer,
                       const gl::Target& samples, const View& view) {
  const QualityLevel quality = LevelOf(view.settings.quality);
  const Extent size{samples.size.width / quality.supersampling,
                    samples.size.height / quality.supersampling};
  ResolvedImages images{
      workspace.targets.Acquire(size, GL_RGBA8),
      view.outputs[kRadiance] ? workspace.targets.Acquire(size, GL_RGBA32F) : nullptr};

  const Eigen::Vector4f srgb = ((view.settings.background_srgb * 255).array().round() / 255)
                                   .matrix()
                                   .homogeneous()
                                   .cast<float>();
  workspace.SetUniforms(
      BLOCK_RESOLVE,
      ResolveBlock{srgb.unaryExpr([](float x) { return shading::LinearFromSrgb(x); }),
                   Eigen::Vector2i(size.width, size.height).cast<float>(),
                   static_cast<float>(view.settings.exposure),
                   static_cast<float>(std::max(kCreaseSlope / frustum.Resolution(), 1e-4))});
  glBindTextureUnit(UNIT_RADIANCE, samples.name());
  glBindTextureUnit(UNIT_GBUFFER, gbuffer.name());
  const std::string defines = Define("RADIANCE", images.radiance != nullptr) +
                              Define("SUPERSAMPLING", quality.supersampling) +
                              Define("FIND_EDGES", quality.smooth_edges) + "#define TONE_MAP " +
                              kToneMaps.at(static_cast<size_t>(view.settings.tone_map)) + "\n";

  const gl::PooledTarget edges =
      quality.smooth_edges ? workspace.targets.Acquire(size, GL_DEPTH_COMPONENT32F) : nullptr;
  gl::PassState state{.viewport = {0, 0, size.width, size.height},
                      .colors = {images.color->name()},
                      .depth = edges ? edges->name() : 0,
                      .depth_test = GL_ALWAYS};
  if (images.radiance) state.colors.push_back(images.radiance->name());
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

}  // namespace farlight::raster
