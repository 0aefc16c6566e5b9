// What depth and labels promise, whether the device draws them or rays find them.
#include <Eigen/Geometry>
#include <set>

#include "tests/support/fixtures.h"

namespace farlight::test {
namespace {

// Without a GPU, a scene with many triangles is sensed by rays. These are out of sight.
class EachSensor : public testing::TestWithParam<bool> {
 protected:
  static Picture See(const std::string& objects, const std::string& camera = "",
                     const std::string& rest = "") {
    std::string ballast;
    for (int i = 0; GetParam() && i < 5; ++i)
      ballast += J(
          ", {'name': 'ballast$', 'sphere': {'radius': 1}, 'pose': {'position': [5e5, 0, 0]}}", i);
    return Draw(
        J("{'objects': [$ $], 'cameras': [{'name': 'main', 'intrinsics': {'fx': 500, 'fy': "
          "500, 'cx': 319.5, 'cy': 239.5} $}] $}",
          objects, ballast, camera, rest));
  }
};

INSTANTIATE_TEST_SUITE_P(, EachSensor, testing::Bool(),
                         [](const auto& each) { return each.param ? "Heavy" : "Light"; });

std::string Card(const std::string& name, double side, const Vector3d& position,
                 const std::string& more = "") {
  return J("{'name': '$', 'plane': {'size': [$, $]}, 'pose': {'position': $} $}", name, side, side,
           position, more);
}

TEST_P(EachSensor, DepthKeepsItsRelativePrecisionFromADecimetreToAHundredMetres) {
  for (const double z : {0.1, 1.0, 10.0, 100.0}) {
    for (const double tilt : {0, 30}) {
      const Picture picture =
          See(J("{'name': 'wall', 'plane': {'size': [$, $]}, 'pose': {'position': [0, 0, $], "
                "'rpy_deg': [0, $, 0]}}",
                5 * z, 5 * z, z, tilt));
      const Vector3d normal(std::sin(tilt * pi / 180), 0, std::cos(tilt * pi / 180));
      picture.ForEachPixel([&](int x, int y) {
        ASSERT_NEAR(picture.depth(x, y) * normal.dot(picture.Ray(x, y)) / (z * normal.z()), 1,
                    tilt == 0 ? 1e-6 : 2e-5)
            << z;
      });
    }
  }
}

TEST_P(EachSensor, AKilometreOfFloorChangesNoOtherDepthAndIsItselfExact) {
  const std::string cube =
      "{'name': 'cube', 'box': {'size': [0.05, 0.05, 0.05]}, 'label': 1, 'pose': {'position': [0, "
      "0, 0.026]}}";
  const std::string camera = ", 'pose': {'position': [0.21, -0.13, 0.25], 'look_at': [0, 0, 0]}";
  const Picture alone = See(cube, camera);
  const Picture both = See(cube + "," + Card("floor", 1000, {137, -59, 0}), camera);
  both.ForEachPixel([&](int x, int y) {
    ASSERT_EQ(both.label(x, y), alone.label(x, y));
    if (alone.label(x, y) == 1) {
      ASSERT_EQ(both.depth(x, y), alone.depth(x, y));
    } else {
      ASSERT_NEAR(both.depth(x, y) * both.Ray(x, y).z() / -0.25, 1, 2e-5);
    }
  });
}

TEST_P(EachSensor, TenKilometresFromTheOriginLooksAsTheOriginDoes) {
  const auto at = [](const Vector3d& offset) {
    const auto from = [&](double x, double y, double z) -> Vector3d {
      return offset + Vector3d(x, y, z);
    };
    return See(
        Card("floor", 2, offset, ", 'label': 1") +
            J(", {'name': 'ball', 'sphere': {'radius': 0.05}, 'label': 2, 'pose': {'position': $}}",
              from(0, 0, 0.05)),
        J(", 'pose': {'position': $, 'look_at': $}", from(0.3, -0.2, 0.3), offset),
        J(", 'lights': [{'name': 'sun', 'directional': {}, 'pose': {'direction': [1, 2, -3]}}, "
          "{'name': 'lamp', 'point': {}, 'intensity': 0.2, 'pose': {'position': $}}]",
          from(-0.2, 0, 0.4)));
  };
  const Picture home = at(Vector3d::Zero());
  const Picture away = at({7001.3, -7140.7, 31.9});
  int labels = 0;
  int colors = 0;
  home.ForEachPixel([&](int x, int y) {
    colors += std::abs(home.color(x, y)[1] - away.color(x, y)[1]) > 1 ? 1 : 0;
    labels += home.label(x, y) != away.label(x, y) ? 1 : 0;
    if (home.label(x, y) == away.label(x, y) && home.label(x, y) != 0) {
      ASSERT_NEAR(away.depth(x, y), home.depth(x, y), 1e-6);
    }
  });
  EXPECT_LE(labels, 2);
  // The sun's map has its texels elsewhere, which shows along the 600 pixels of its shadow's edge.
  EXPECT_LT(colors, 2000);
}

TEST_P(EachSensor, LabelsAndDepthsAreNeverBlended) {
  std::string objects;
  const std::array<uint32_t, 4> labels{1, 255, 256, 32763};
  for (int i = 0; i < 4; ++i) {
    objects += J(
        "$ {'name': '$', 'plane': {'size': [$, $]}, 'label': $, 'pose': {'position': [$, 0, $], "
        "'rpy_deg': [0, 0, $]}}",
        i == 0 ? "" : ",", i, 0.4 * (i + 1), 0.4 * (i + 1), labels[i], 0.2 * i, i + 1, 17 * i + 5);
  }
  for (const char* lens : {"", ", 'distortion': {'opencv': [-0.2, 0, 0, 0]}"}) {
    const Picture picture = See(objects, lens, ", 'settings': {'quality': 'high'}");
    std::set<std::pair<uint32_t, float>> seen;
    picture.ForEachPixel([&](int x, int y) {
      seen.emplace(picture.label(x, y), std::round(picture.depth(x, y) * 1e5f) / 1e5f);
    });
    EXPECT_THAT(seen, ElementsAre(std::pair(0, INFINITY), std::pair(1, 1), std::pair(255, 2),
                                  std::pair(256, 3), std::pair(32763, 4)));
  }
}

TEST_P(EachSensor, OneSwitchSaysWhetherAPaneIsSolid) {
  for (const char* material :
       {"'base_color': [1, 1, 1, 0.3]", "'transmission': 1", "'metallic': 0"}) {
    for (const bool through : {false, true}) {
      const Picture picture =
          See(Card("pane", 9, {0, 0, 1},
                   J(", 'label': 1, 'see_through': $, 'material': {$}", through, material)) +
              "," + Card("wall", 9, {0, 0, 2}, ", 'label': 2"));
      const uint32_t expected = through && material[1] != 'm' ? 2 : 1;
      picture.ForEachPixel([&](int x, int y) {
        ASSERT_EQ(picture.label(x, y), expected) << material;
        ASSERT_FLOAT_EQ(picture.depth(x, y), expected);
      });
    }
  }
}

// The left half of the card is a hole. The sun comes from the right, so its shadow falls to the
// left.
TEST_P(EachSensor, AHoleIsAHoleInEveryOutputAndInShadows) {
  std::vector<Rgba> texels(64, {255, 0, 0, 255});
  std::fill_n(texels.begin(), 32, Rgba{255, 0, 0, 0});
  SavePng("half.png", 64, texels);
  for (const char* mode : {"mask", "blend"}) {
    const Picture picture = See(
        Card("card", 0.4, {0.2, 0, 1},
             J(", 'label': 1, 'material': {'base_color_texture': 'half.png', 'alpha_mode': '$'}",
               mode)) +
            "," + Card("wall", 9, {0, 0, 2}, ", 'label': 2, 'material': {'specular': 0}"),
        "", ", 'lights': [{'name': 'sun', 'directional': {}, 'pose': {'direction': [-1, 0, 1]}}]");
    const double lit = std::sqrt(0.5) / pi;
    EXPECT_EQ(std::pair(picture.label(370, 240), picture.depth(370, 240)), std::pair(2U, 2.0f));
    EXPECT_NEAR(picture.radiance(370, 240).y(), lit, 1e-3);
    EXPECT_EQ(std::pair(picture.label(470, 240), picture.depth(470, 240)), std::pair(1U, 1.0f));
    EXPECT_NEAR(picture.radiance(320 - 225, 240).y(), lit, 1e-3);
    EXPECT_NEAR(picture.radiance(320 - 175, 240).y(), 0, 1e-3);
  }
}

TEST_P(EachSensor, TheBackOfAOneSidedSurfaceIsNotThere) {
  const Picture picture =
      See(Card("card", 9, {0, 0, 1},
               ", 'label': 1, 'scale': [-1, 1, 1], 'material': {'double_sided': false}") +
          "," + Card("wall", 9, {0, 0, 2}, ", 'label': 2"));
  EXPECT_EQ(picture.label(9, 9), 2);
}

}  // namespace
}  // namespace farlight::test
