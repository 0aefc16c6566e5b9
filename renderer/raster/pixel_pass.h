#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "renderer/raster/pixel/job.h"
#include "renderer/raster/workspace.h"

namespace farlight::raster {

/// An image for a texture unit, as the driver takes it and as the processor does.
struct Input {
  int unit;
  std::function<GLuint()> texture;
  std::function<Texels()> texels;
};

/// Only `rect` of it will be read, if that is given. The target must outlive the result.
Input InputOf(int unit, const gl::Target& target, std::optional<Rect> rect = {});

/// All that the shaders in pixel/ read, but for uniform blocks.
struct ShaderInputs {
  Switches switches;
  std::vector<Kind> lights;  ///< One for all, if they are listed.
  std::vector<Input> images;

  ShaderInputs With(const std::vector<Input>& more) const;

  /// Binds the images for the driver, and returns the rest as defines.
  std::string Bind() const;
};

struct PixelOutputs {
  const gl::Target* texels = nullptr;  ///< Of four floats or words.
  const gl::Target* colors = nullptr;
  /// If given, only these pixels are run, and the shader may read what `texels` holds there.
  std::optional<Rect> changed = {};
};

/// Runs a shader for each pixel. A GPU takes it as a compute shader, because data-centre cards have
/// few graphics units. Without one it runs as C++, several times faster than llvmpipe runs it.
void RunPixels(Workspace& workspace, PixelShader shader, const ShaderInputs& inputs,
               const PixelOutputs& outputs);

}  // namespace farlight::raster
