#pragma once

#include <span>
#include <string>

#include "renderer/raster/shadow_pass.h"

namespace farlight::raster {

struct LightingInputs {
  const Snapshot& snapshot;
  const Frustum& frustum;
  std::span<const LightLayout> lights;  ///< At most MAX_LIGHTS.
  const Shadows& shadows;
  /// Light adds up, so a scene with many lights is shaded in groups. The first also brings the
  /// environment, ambient light and emission.
  bool first_group;
  double pixels_per_radian;  ///< Chooses the sky's mip level.
};

/// Binds the uniforms and textures that lighting.glsl reads, and returns its defines. The program
/// is specialised to the lights, so a kind that a scene lacks costs it nothing.
std::string SetUpLighting(Workspace& workspace, const LightingInputs& inputs);

}  // namespace farlight::raster
