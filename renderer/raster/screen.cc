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

gl::PooledTarget FindGains(Workspace& workspace, const Screen& screen, const ShaderInputs& lighting,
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
  gl::PooledTarget occlusion;
  const auto with_occlusion = [&] {
    return occlusion ? inputs.With({InputOf(UNIT_SCREEN_EFFECT, *occlusion)}) : inputs;
  };
  const auto refine = [&](PixelShader shader) {
    occlusion = Run(workspace, shader, with_occlusion(), size);
  };
  if (effects.occludes || effects.sources) {
    inputs.switches.OCCLUDED = effects.occludes;
    inputs.switches.SUPERSAMPLING = 4;  // Texels each way that share a lattice of shadow rays.
    refine(PixelShader::kFindOcclusion);
    if (effects.sources) refine(PixelShader::kShadeSources);
    // The first joins the slices of a block, and the second hides the blocks.
    for (const int start : {-1, -2}) {
      inputs.switches.BLUR_START = start;
      refine(PixelShader::kBlurOcclusion);
    }
  }
  inputs.switches.OCCLUDED = occlusion != nullptr;
  inputs.switches.REFLECTS = effects.reflects;
  return Run(workspace, PixelShader::kFindGain, with_occlusion(), size);
}

void ApplyGains(Workspace& workspace, const GBuffer& gbuffer, const gl::Target& gains,
                const gl::Target& radiance) {
  RunPixels(workspace, PixelShader::kApplyGain,
            {.images = {InputOf(UNIT_GBUFFER, *gbuffer.surface), InputOf(UNIT_GAINS, gains)}},
            {.texels = &radiance, .changed = radiance.whole()});
}

}  // namespace farlight::raster
