// A square of four colours, and a view of it.
#pragma once

#include "tests/support/fixtures.h"

namespace farlight::test {

inline constexpr Rgba kRed{255, 0, 0, 255};
inline constexpr Rgba kGreen{0, 255, 0, 255};
inline constexpr Rgba kBlue{0, 0, 255, 255};
inline constexpr Rgba kWhite{255, 255, 255, 255};

// glTF's +z faces the world's -y, so from there the square stands upright, on pixels 16 to 47.
inline std::string Viewing(const std::string& model, const std::string& rest = "",
                           const std::string& object = "") {
  return J(
      R"({'objects': [{'name': 'model', 'model': '$', 'label': 1, 'material': {'specular': 0} $}],
      'cameras': [{'name': 'main', 'width': 64, 'height': 64, 'intrinsics': {'fx': 64, 'fy': 64, 'cx': 31.5, 'cy': 31.5},
                   'pose': {'position': [0, -2, 0], 'look_at': [0, 0, 0]}}], 'settings': {'tone_map': 'none'} $})",
      model, object, rest);
}

inline void ExpectQuadrants(const Picture& picture) {
  EXPECT_THAT(picture.color(24, 24), ElementsAre(255, 0, 0));
  EXPECT_THAT(picture.color(40, 24), ElementsAre(0, 255, 0));
  EXPECT_THAT(picture.color(24, 40), ElementsAre(0, 0, 255));
  EXPECT_THAT(picture.color(40, 40), ElementsAre(255, 255, 255));
}

inline Gltf Quadrants(const std::string& texture) {
  Gltf gltf;
  gltf.material()["pbrMetallicRoughness"]["baseColorTexture"] =
      gltf.AddTexture(texture, 2, {kRed, kGreen, kBlue, kWhite});
  return gltf;
}

}  // namespace farlight::test
