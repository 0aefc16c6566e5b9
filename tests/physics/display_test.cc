#include "tests/support/fixtures.h"

namespace farlight::test {
namespace {

double Srgb(double x) {
  return 255 * (x <= 0.0031308 ? 12.92 * x : 1.055 * std::pow(x, 1 / 2.4) - 0.055);
}

std::array<int, 3> Shown(const Vector3d& radiance, const std::string& settings) {
  return Draw(
             J(R"({'cameras': [{'name': 'main', 'width': 1, 'height': 1}], 'environment': {'color': $}, 'settings': {$}})",
               radiance, settings))
      .color(0, 0);
}

void ExpectShown(const Vector3d& radiance, const std::string& settings, const Vector3d& linear) {
  const std::array<int, 3> shown = Shown(radiance, settings);
  for (int i = 0; i < 3; ++i)
    EXPECT_NEAR(shown[i], Srgb(linear[i]), 0.6) << settings << " of " << radiance.transpose();
}

TEST(Display, AnUnlitColourIsEncodedAsSrgb) {
  const Picture picture = Draw(R"({
      'objects': [{'name': 'card', 'plane': {'size': [9, 9]}, 'pose': {'position': [0, 0, 1]},
                   'material': {'base_color': [0.25, 1, 0.002], 'unlit': true}}],
      'lights': [{'name': 'sun', 'directional': {}, 'intensity': 50}],
      'cameras': [{'name': 'main', 'width': 9, 'height': 9}], 'settings': {'tone_map': 'none'}})");
  EXPECT_THAT(picture.color(4, 4), ElementsAre(137, 255, 7));
  EXPECT_LT(RelativeError(picture.middle(), {0.25, 1, 0.002}), 1e-6);
}

TEST(Display, AnUnlitSrgbRampComesBackUnchanged) {
  std::vector<Rgba> ramp;
  ramp.reserve(4 * 256);
  for (int i = 0; i < 4 * 256; ++i) {
    ramp.push_back(
        {static_cast<uint8_t>(i), static_cast<uint8_t>(~i), static_cast<uint8_t>(i * 37), 255});
  }
  SavePng("ramp.png", 256, ramp);
  const Picture picture = Draw(R"({
      'objects': [{'name': 'card', 'plane': {'size': [2.56, 0.04]}, 'material': {'base_color_texture': 'ramp.png', 'unlit': true}}],
      'cameras': [{'name': 'main', 'width': 256, 'height': 4, 'intrinsics': {'fx': 100, 'fy': 100, 'cx': 127.5, 'cy': 1.5},
                   'pose': {'position': [0, 0, 1], 'direction': [0, 0, -1]}}],
      'settings': {'tone_map': 'none'}})");
  picture.ForEachPixel([&](int x, int y) {
    ASSERT_THAT(picture.color(x, y), ElementsAre(x, 255 - x, x * 37 % 256));
  });
}

TEST(Display, TheBackgroundIsExactWhateverTheSettings) {
  client::Session session = TheClient().Open(SceneOf(R"({
      'objects': [{'name': 'ball', 'sphere': {'radius': 0.1}, 'pose': {'position': [0, 0, 1]}}],
      'cameras': [{'name': 'main', 'width': 32, 'height': 32}]})"));
  EXPECT_THAT(Draw(session).color(0, 0), ElementsAre(204, 229, 255));
  for (const char* tone_map : {"neutral", "filmic", "aces", "none", "direct"}) {
    for (const auto& [exposure, quality] :
         {std::pair{1e-4, "fast"}, {1.0, "standard"}, {1e4, "high"}}) {
      const Picture picture = Draw(session, J("{'change': {'settings': {'background': [1, 1, 1], "
                                              "'tone_map': '$', 'exposure': $, 'quality': '$'}}}",
                                              tone_map, exposure, quality));
      EXPECT_THAT(picture.color(3, 30), ElementsAre(255, 255, 255));
    }
  }
}

// Khronos: colours from 0.08 to 0.8 lose the 0.04 that a non-metal's reflection adds. Above that,
// the peak p becomes 1 - 0.24^2 / (p - 0.52).
TEST(Display, NeutralFollowsItsSpecification) {
  ExpectShown({0.7, 0.3, 0.1}, "", {0.66, 0.26, 0.06});
  ExpectShown({0.04, 0.04, 0.04}, "", {0.01, 0.01, 0.01});
  const double peak = 1 - 0.0576 / (2 - 0.52);
  const double white = 1 - 1 / (0.15 * (2 - peak) + 1);
  ExpectShown({2.04, 1.04, 0.24}, "'tone_map': 'neutral'",
              Vector3d(1, 0.5, 0.1) * peak * (1 - white) + Vector3d::Constant(peak * white));
}

// The curve's anchors, and values that VTK's constants b = 0.984799 and c = 0.601614 give.
TEST(Display, FilmicMatchesVtk) {
  ExpectShown({0.18, 6.3704, 100}, "'tone_map': 'filmic'", {0.18, 1, 1});
  ExpectShown({0.02, 1, 3}, "'tone_map': 'filmic'", {0.01640, 0.63035, 0.89421});
}

TEST(Display, AcesMatchesThePublishedFit) {
  ExpectShown({0.18, 0.18, 0.18}, "'tone_map': 'aces'", Vector3d::Constant(0.1056));
  ExpectShown({1, 1, 1}, "'tone_map': 'aces'", Vector3d::Constant(0.6191));
}

TEST(Display, ExposureMultipliesBeforeTheCurve) {
  EXPECT_EQ(Shown({4e4, 8e4, 2e5}, "'exposure': 1e-5"), Shown({0.4, 0.8, 2}, ""));
}

class Smoothed : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Smooth, Smoothed, testing::Values("standard", "high"));

TEST_P(Smoothed, ColourFollowsFromRadianceInEveryPixel) {
  const Picture picture = Draw(J(R"({
      'objects': [{'name': 'ball', 'sphere': {'radius': 0.3}, 'pose': {'position': [0, 0, 1]}, 'material': {'base_color': [1, 0.3, 0.1]}}],
      'lights': [{'name': 'sun', 'directional': {}, 'intensity': 4}], 'environment': {'color': [0.1, 0.2, 0.3]},
      'cameras': [{'name': 'main', 'width': 64, 'height': 64}],
      'settings': {'tone_map': 'none', 'exposure': 0.7, 'quality': '$'}})",
                                 GetParam()));
  picture.ForEachPixel([&](int x, int y) {
    ASSERT_NEAR(picture.color(x, y)[0], Srgb(std::min(0.7 * picture.radiance(x, y).x(), 1.0)), 0.6);
  });
}

// A pixel on a straight edge should show the share of it that is covered. Near 45 degrees, a
// filter that knows only which side each centre is on can remove no more than half the error.
TEST_P(Smoothed, EdgesShowTheirCoverage) {
  for (const double degrees : {7.0, 20.0, 40.0, 78.0, 125.0}) {
    const Picture picture = Draw(J(R"({
        'objects': [{'name': 'hinge', 'pose': {'position': [0, 0, 1], 'rpy_deg': [0, 0, $]}},
                    {'name': 'card', 'parent': 'hinge', 'plane': {'size': [8, 4]}, 'pose': {'position': [0, 2, 0]}, 'material': {'unlit': true}}],
        'cameras': [{'name': 'main', 'width': 96, 'height': 96}], 'settings': {'quality': '$'}})",
                                   degrees, GetParam()));
    const Vector3d inward(-std::sin(degrees * pi / 180), std::cos(degrees * pi / 180), 0);
    double error = 0;
    double unfiltered = 0;
    picture.ForEachPixel([&](int x, int y) {
      double covered = 0;
      for (int row = 0; row < 8; ++row) {
        for (int column = 0; column < 8; ++column) {
          covered += picture.Ray(x + (column - 3.5) / 8, y + (row - 3.5) / 8).dot(inward) > 0
                         ? 1.0 / 64
                         : 0;
        }
      }
      error += std::abs(picture.radiance(x, y).x() - covered);
      unfiltered += std::min(covered, 1 - covered);
    });
    EXPECT_LT(error / unfiltered, 0.6) << degrees;
  }
}

// Two cards meet along a line through the middle of the image, so each has half of it.
TEST_P(Smoothed, EdgesKeepTheirLight) {
  for (const double degrees : {7.0, 33.0, 78.0}) {
    const Picture picture = Draw(J(R"({
        'objects': [{'name': 'wall', 'plane': {'size': [20, 20]}, 'material': {'unlit': true, 'base_color': [0, 0, 0]}},
                    {'name': 'hinge', 'pose': {'position': [0, 0, 1], 'rpy_deg': [0, 0, $]}},
                    {'name': 'card', 'parent': 'hinge', 'plane': {'size': [8, 4]}, 'pose': {'position': [0, 2, 0]},
                     'material': {'unlit': true, 'base_color': [1, 1, 1]}}],
        'cameras': [{'name': 'main', 'width': 96, 'height': 96, 'pose': {'position': [0, 0, 2], 'direction': [0, 0, -1]}}],
        'settings': {'quality': '$'}})",
                                   degrees, GetParam()));
    double sum = 0;
    picture.ForEachPixel([&](int x, int y) { sum += picture.radiance(x, y).x(); });
    EXPECT_NEAR(sum, 96 * 96 / 2.0, 1) << degrees;
  }
}

}  // namespace
}  // namespace farlight::test
