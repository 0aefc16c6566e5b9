#include "tests/support/fixtures.h"

namespace farlight::test {
namespace {

std::string Pane(const std::string& name, double z, const Vector3d& color, double opacity,
                 double turn = 0) {
  return J(
      R"({'name': '$', 'plane': {'size': [4, 4]}, 'label': 1, 'pose': {'position': [0, 0, $], 'rpy_deg': [0, $, 0]},
      'material': {'base_color': [$, $, $, $], 'unlit': true}})",
      name, z, turn, color.x(), color.y(), color.z(), opacity);
}

std::string Seen(const std::string& objects, const std::string& rest = "") {
  return J(
      "{'objects': [$], 'cameras': [{'name': 'main', 'width': 65, 'height': 65}], 'settings': "
      "{'tone_map': 'none', 'background': [0, 0, 1]} $}",
      objects, rest);
}

// Porter and Duff's "over", in linear light, whatever the order of the names.
TEST(Blend, LayersComposeFromBackToFront) {
  Random random(7);
  for (const int layers : {1, 2, 5, 8}) {
    Vector3d expected(0.2, 0.4, 0.6);
    std::string objects = Pane("wall", 4, expected, 1);
    for (int i = 0; i < layers; ++i) {
      const Vector3d color = random.Point(0, 1);
      const double opacity = random.Between(0.1, 0.7);
      objects += "," + Pane(Text(random.Between(0, 1)), 3 - 0.2 * i, color, opacity);
      expected = opacity * color + (1 - opacity) * expected;
    }
    EXPECT_LT(RelativeError(Draw(Seen(objects)).middle(), expected), 0.005) << layers;
  }
}

TEST(Blend, PanesThatCrossChangeOrderWhereTheyCross) {
  const Picture picture =
      Draw(Seen(Pane("red", 2, {1, 0, 0}, 0.6, 30) + "," + Pane("green", 2, {0, 1, 0}, 0.6, -30)));
  // A positive turn about y brings the +x side nearer.
  EXPECT_LT(RelativeError(picture.radiance(50, 32), {0.6, 0.24, 0}), 0.005);
  EXPECT_LT(RelativeError(picture.radiance(14, 32), {0.24, 0.6, 0}), 0.005);
}

TEST(Blend, CoverageIsExactThroughManyLayers) {
  std::string objects = Pane("wall", 4, {1, 0, 0}, 1);
  for (int i = 0; i < 30; ++i) objects += "," + Pane(Text(i), 2 + 0.01 * i, {0, 1, 0}, 0.05);
  const double through = std::pow(0.95, 30);
  EXPECT_LT(RelativeError(Draw(Seen(objects)).middle(), {through, 1 - through, 0}), 1e-4);
}

TEST(Blend, MixesWithTheBackgroundHidesBehindWallsAndIsSolidInDepth) {
  const Picture alone = Draw(Seen(Pane("pane", 2, {1, 0, 0}, 0.25)));
  EXPECT_THAT(alone.color(32, 32), ElementsAre(137, 0, 225));
  EXPECT_EQ(alone.depth(32, 32), 2);
  EXPECT_EQ(alone.label(32, 32), 1);
  EXPECT_THAT(Draw(Seen(Pane("pane", 2, {1, 0, 0}, 0.25) + "," + Pane("wall", 1, {0, 1, 0}, 1)))
                  .color(32, 32),
              ElementsAre(0, 255, 0));
}

TEST(Blend, ASolidCountsOnceAndIsLitByEveryLight) {
  std::string lights;
  for (int i = 0; i < 10; ++i)
    lights += J("$ {'name': '$', 'directional': {}, 'cast_shadows': false}", i == 0 ? "" : ",", i);
  const Picture picture =
      Draw(Seen(Pane("wall", 4, {0, 1, 0}, 1) + R"(, {'name': 'glass', 'box': {'size': [1, 1, 1]},
      'pose': {'position': [0, 0, 2]}, 'material': {'base_color': [1, 0, 0, 0.3], 'specular': 0}})",
                J(", 'lights': [$]", lights)));
  EXPECT_LT(RelativeError(picture.middle(), {0.3 * 10 / pi, 0.7, 0}), 0.002);
}

}  // namespace
}  // namespace farlight::test
