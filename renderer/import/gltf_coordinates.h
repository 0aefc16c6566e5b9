// A vertex has two channels of texture coordinates. A material's choice of sets and its
// KHR_texture_transform are worked into them on import, so that they cost nothing to draw.
#pragma once

#include <array>

#include "renderer/scene/material.h"

namespace tinygltf {
struct Material;
}

namespace farlight {

struct UvChannel {
  int set = 0;  ///< The n of TEXCOORD_n.
  std::array<double, 6> rows{1, 0, 0, 0, 1, 0};

  std::array<float, 2> Apply(const std::array<float, 2>& uv) const {
    return {static_cast<float>(rows[0] * uv[0] + rows[1] * uv[1] + rows[2]),
            static_cast<float>(rows[3] * uv[0] + rows[4] * uv[1] + rows[5])};
  }

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated body.
  auto operator<=>(const UvChannel&) const = default;
};

struct UvPlan {
  std::array<UvChannel, 2> channels{{{0}, {1}}};
  std::array<int, kTextureSlots> channel_of{};  ///< -1 if both are taken.
};

UvPlan PlanCoordinates(const tinygltf::Material& material);

}  // namespace farlight
