#pragma once

#include <span>
#include <string>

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
  std::string defines;
  gl::PooledTarget table;  ///< Null unless the lights are listed.
};

/// Sorts the lights, and splits them into runs that one pass can shade. The first may be empty.
std::vector<std::span<const LightLayout>> GroupLights(std::span<LightLayout> lights);

/// Binds the uniforms and textures that lighting.glsl reads, and returns its defines. The program
/// is specialised to the lights, so a kind that a scene lacks costs it nothing.
Lighting SetUpLighting(Workspace& workspace, const LightingInputs& inputs);

}  // namespace farlight::raster
