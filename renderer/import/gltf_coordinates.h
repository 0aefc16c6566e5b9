// A vertex has two channels of texture coordinates. A material's choice of sets and its
// KHR_texture_transform are worked into them on import, so that they cost nothing to draw. Only a
// material that places its textures in over two ways keeps its transforms.
#pragma once

#include <array>

#include "renderer/scene/material.h"

namespace tinygltf {
struct Material;
}

namespace farlight {

struct UvChannel {
  int set = 0;  ///< The n of TEXCOORD_n.
  UvTransform rows = kUnmoved;

  std::array<float, 2> Apply(const std::array<float, 2>& uv) const {
    return {rows[0] * uv[0] + rows[1] * uv[1] + rows[2],
            rows[3] * uv[0] + rows[4] * uv[1] + rows[5]};
  }

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated body.
  auto operator<=>(const UvChannel&) const = default;
};

struct PlannedTexture {
  int index = -1;   ///< In the file's textures, or -1.
  int channel = 0;  ///< -1 if both are taken by other sets.
  UvTransform transform = kUnmoved;
};

struct UvPlan {
  std::array<UvChannel, 2> channels{{{0}, {1}}};
  std::array<PlannedTexture, kTextureSlots> textures;
  int tangent_channel = 0;
};

UvPlan PlanCoordinates(const tinygltf::Material& material);

}  // namespace farlight
