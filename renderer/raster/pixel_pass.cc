#include "renderer/raster/pixel_pass.h"

#include <fmt/core.h>

#include "renderer/core/parallel.h"

namespace farlight::raster {
namespace {

// Of the bands that threads share.
constexpr int kBandPixels = 4096;

void RunInDriver(Workspace& workspace, PixelShader shader, const ShaderInputs& inputs,
                 const PixelOutputs& outputs, const Rect& rect) {
#define AS_TEXT(name) #name,
  constexpr std::array kNames{PIXEL_SHADERS(AS_TEXT)};
  for (const gl::Target* target : {outputs.texels, outputs.colors}) {
    if (target == nullptr) continue;
    const GLuint unit = target->format == GL_RGBA32F ? 0 : target->format == GL_RGBA32UI ? 1 : 2;
    glBindImageTexture(unit, target->ToDraw(), 0, GL_FALSE, 0, GL_READ_WRITE, target->format);
  }
  workspace.programs.UseCompute(
      "pixels.comp", inputs.Bind() + fmt::format("#define PIXEL_SHADER {}\n",
                                                 kNames.at(static_cast<size_t>(shader))));
  glUniform4i(0, rect.x, rect.y, rect.width, rect.height);
  glDispatchCompute((rect.width + 15) / 16, (rect.height + 15) / 16, 1);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

void RunOnProcessor(const Workspace& workspace, PixelShader shader, const ShaderInputs& inputs,
                    const PixelOutputs& outputs, Extent size, const Rect& rect) {
  PixelJob job{
      .shader = shader, .switches = inputs.switches, .lights = inputs.lights, .size = size};
  std::ranges::copy(workspace.uniforms, job.blocks.begin());
  // As the driver has it, a unit with no image reads as zero. A lamp may need none of its maps.
  static constexpr std::array<float, 128> kZeros{};
  job.inputs.fill({kZeros.data(), {4, 4}});
  for (const Input& input : inputs.images) job.inputs.at(input.unit) = input.texels();
  if (outputs.texels != nullptr)
    job.texels = outputs.changed ? outputs.texels->ToChange() : outputs.texels->ToFill();
  if (outputs.colors != nullptr) job.colors = outputs.colors->ToFill();
  static const auto kShade = FARLIGHT_WIDEST(ShadePixels);
  const int rows = 4 * (kBandPixels / 4 / rect.width + 1);
  ParallelRuns(rect.height, rows, [&](size_t top, size_t end) {
    kShade(job, {rect.x, rect.y + static_cast<int>(top), rect.width, static_cast<int>(end - top)});
  });
}

}  // namespace

Input InputOf(int unit, const gl::Target& target, std::optional<Rect> rect) {
  return {unit, [&target] { return target.ToRead(); },
          [&target, rect] {
            return Texels{target.Fetch(0, rect.value_or(target.whole())), target.size,
                          std::max(target.layers, 1)};
          }};
}

ShaderInputs ShaderInputs::With(const std::vector<Input>& more) const {
  ShaderInputs all = *this;
  all.images.append_range(more);
  return all;
}

std::string ShaderInputs::Bind() const {
  for (const Input& input : images) glBindTextureUnit(input.unit, input.texture());
  std::string defines = switches.LISTED != 0 ? "#define LISTED_KIND" : "#define FOR_EACH_LIGHT(X)";
  for (size_t i = 0; i < lights.size(); ++i) {
    const auto [shape, shadow, traits] = lights[i];
    const std::string kind = fmt::format("Kind({}, {}, {})", shape, shadow, traits);
    defines += switches.LISTED != 0 ? " " + kind : fmt::format(" X({}, {})", i, kind);
  }
  defines += "\n";
#define ADD_DEFINE(name) defines += Define(#name, switches.name);
  SWITCHES(ADD_DEFINE)
  return defines;
}

void RunPixels(Workspace& workspace, PixelShader shader, const ShaderInputs& inputs,
               const PixelOutputs& outputs) {
  const gl::Target& target = *(outputs.texels != nullptr ? outputs.texels : outputs.colors);
  const Rect rect = outputs.changed.value_or(target.whole());
  if (workspace.pixels_in_driver) return RunInDriver(workspace, shader, inputs, outputs, rect);
  RunOnProcessor(workspace, shader, inputs, outputs, target.size, rect);
}

}  // namespace farlight::raster
