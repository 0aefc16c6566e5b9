#include "renderer/raster/screen.h"

namespace farlight::raster {
namespace {

// In radians or, with no perspective, of the image's height.
constexpr double kOcclusionReach = 0.4;

// As screen.glsl has it.
struct ScreenBlock {
  Eigen::Vector4f ray;
  Eigen::Vector4f size_scale_and_reach;
  Eigen::Vector4f gain_map;
};

gl::PooledTarget Run(Workspace& workspace, PixelShader shader, const ShaderInputs& inputs,
                     Extent size, GLenum format = GL_RGBA32F) {
  gl::PooledTarget target = workspace.targets.Acquire(size, format);
  RunPixels(workspace, shader, inputs, {target.get()});
  return target;
}

}  // namespace

void Screen::SetUniforms(Workspace& workspace, const Frustum& part) const {
  const double reach =
      kOcclusionReach * (frustum.perspective ? frustum.Resolution() : frustum.size.height);
  ScreenBlock block{
      frustum.PixelRay(),
      Eigen::Vector4d(frustum.size.width, frustum.size.height, step, reach).cast<float>()};
  const Eigen::Array2f texel = block.ray.head<2>() * static_cast<float>(step);
  block.gain_map << part.PixelRay().head<2>().array() / texel,
      (part.PixelRay() - block.ray).tail<2>().array() / texel;
  workspace.SetUniforms(BLOCK_SCREEN, block);
}

Gains FindGains(Workspace& workspace, const Screen& screen, const ShaderInputs& lighting,
                const Effects& effects) {
  // Scattered reads of all the samples would miss the processor's caches.
  Screen pixels = screen;
  const Extent size{screen.frustum.size.width / screen.step,
                    screen.frustum.size.height / screen.step};
  if (screen.step > 1) {
    pixels.gbuffer =
        Run(workspace, PixelShader::kPickSample,
            {{.SUPERSAMPLING = screen.step}, {}, {InputOf(UNIT_SCREEN, *screen.gbuffer)}}, size,
            GL_RGBA32UI);
    pixels.frustum.size = size;
  }
  pixels.SetUniforms(workspace, pixels.frustum);
  ShaderInputs inputs = lighting.With(
      {InputOf(UNIT_SCREEN, *pixels.gbuffer), InputOf(UNIT_RADIANCE, *screen.radiance)});
  const gl::PooledTarget points = Run(workspace, PixelShader::kFindPoint, inputs, size);
  inputs.images.push_back(InputOf(UNIT_POINTS, *points));
  gl::PooledTarget occlusion;
  const auto refine = [&](PixelShader shader, const std::vector<Input>& more = {}) {
    ShaderInputs all = inputs.With(more);
    if (occlusion) all.images.push_back(InputOf(UNIT_SCREEN_EFFECT, *occlusion));
    occlusion = Run(workspace, shader, all, size);
  };
  const auto blur = [&](int start) {
    inputs.switches.BLUR_START = start;
    refine(PixelShader::kBlurOcclusion);
  };
  // One blur joins the pixels of a cell, and a last one hides the cells.
  if (effects.sources) {
    inputs.switches.OCCLUDED = effects.occludes;
    inputs.switches.CELL_SIDE = inputs.switches.SUPERSAMPLING = 4;
    refine(PixelShader::kShadeSources);
    blur(-1);
  }
  if (effects.occludes) {
    const gl::PooledTarget senders = Run(workspace, PixelShader::kFindSender, inputs, size);
    inputs.switches.OCCLUDED = effects.sources;
    inputs.switches.CELL_SIDE = effects.fine ? 2 : 4;
    refine(PixelShader::kFindOcclusion, {InputOf(UNIT_SENDERS, *senders)});
    blur(1 - inputs.switches.CELL_SIDE / 2);
  }
  if (occlusion) blur(-inputs.switches.CELL_SIDE / 2);
  inputs.switches.OCCLUDED = occlusion != nullptr;
  inputs.switches.REFLECTS = effects.reflects;
  refine(PixelShader::kFindGain);
  return {occlusion, points};
}

void ApplyGains(Workspace& workspace, const GBuffer& gbuffer, const Screen& screen,
                const gl::Target& radiance) {
  const ShaderInputs inputs{.switches = {.ORTHOGRAPHIC = !screen.frustum.perspective},
                            .images = {InputOf(UNIT_GBUFFER, *gbuffer.surface)}};
  RunPixels(workspace, PixelShader::kApplyGain, inputs.With(screen.gains.Inputs()),
            {.texels = &radiance, .changed = radiance.whole()});
}

}  // namespace farlight::raster
