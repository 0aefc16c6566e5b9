#pragma once

#include <span>

#include "renderer/raster/shadow_pass.h"

namespace farlight::raster {

struct LightingInputs {
  const Snapshot& snapshot;
  const Frustum& frustum;
  std::span<const LightLayout> lights;  ///< One of GroupLights.
  const Shadows& shadows;
  /// Light adds up, so a scene with many lights is shaded in groups. The first also brings the
  /// environment, ambient light and emission.
  bool first_group;
  double pixels_per_radian;  ///< Chooses the sky's mip level.
  int supersampling = 1;
};

struct Lighting {
  ShaderInputs inputs;
  std::vector<Input> sky;  ///< Its map, if one shows. Draws do not read it.
  gl::PooledTarget table;
};

/// Sorts the lights, and splits them into runs that one pass can shade. The first may be empty.
std::vector<std::span<const LightLayout>> GroupLights(std::span<LightLayout> lights);

/// Sets the uniforms that lighting.glsl reads, and returns the rest. It is valid until the next
/// call.
Lighting SetUpLighting(Workspace& workspace, const LightingInputs& inputs);

}  // namespace farlight::raster
