#include <Eigen/Geometry>

#include "tests/support/fixtures.h"

namespace farlight::test {
namespace {

std::string BallIn(const std::string& environment, const std::string& material) {
  return J(R"({'objects': [{'name': 'ball', 'sphere': {'radius': 1}, 'label': 1, 'material': {$}}],
      'cameras': [{'name': 'main', 'width': 257, 'height': 257, 'pose': {'position': [3, 1, 0.5], 'look_at': [0, 0, 0]}}],
      'environment': {$}, 'settings': {'tone_map': 'none'}})",
           material, environment);
}

// Visits the ball's pixels, away from its rim, with their normals.
void ForEachNormal(const Picture& picture,
                   const std::function<void(int, int, const Vector3d&)>& visit) {
  int visited = 0;
  picture.ForEachPixel([&](int x, int y) {
    const Vector3d normal = (picture.eye() + picture.Ray(x, y) * picture.depth(x, y)).normalized();
    if (picture.label(x, y) == 0 || normal.dot(picture.Ray(x, y).normalized()) > -0.4) return;
    visit(x, y, normal);
    ++visited;
  });
  EXPECT_GT(visited, 3000);
}

// Each channel tells one coordinate of the direction.
Vector3d Compass(const Vector3d& direction) { return direction.array() * 0.4 + 0.5; }

// A white body in uniform light vanishes. sRGB(0.5) is 188.
TEST(Environment, AWhiteFurnaceStaysWhite) {
  SaveHdr("uniform.hdr", 16, [](const Vector3d&) { return Vector3d::Constant(0.5); });
  for (const char* environment : {"'color': [0.5, 0.5, 0.5]", "'map': 'uniform.hdr'"}) {
    client::Session session = TheClient().Open(SceneOf(BallIn(environment, "")));
    for (const double metallic : {1.0, 0.5, 0.0}) {
      for (const double roughness : {0.0, 0.1, 0.25, 0.5, 0.75, 1.0}) {
        const Picture picture = Draw(session, J("{'change': {'objects': [{'name': 'ball', "
                                                "'material': {'metallic': $, 'roughness': $}}]}}",
                                                metallic, roughness));
        picture.ForEachPixel([&](int x, int y) {
          ASSERT_NEAR(picture.color(x, y)[1], 188, 1) << metallic << " " << roughness;
          ASSERT_NEAR(picture.radiance(x, y).y(), 0.5, 0.002);
        });
      }
    }
  }
}

TEST(Environment, TheSkyHasTheStatedOrientationAndTurnsAboutZ) {
  SaveHdr("compass.hdr", 256, Compass);
  Random random(5);
  for (const double degrees : {0.0, 90.0, -37.0}) {
    client::Session session = TheClient().Open(
        SceneOf(J(R"({'cameras': [{'name': 'main', 'width': 64, 'height': 48, 'fov_y_deg': 100}],
        'environment': {'map': 'compass.hdr', 'intensity': 2, 'rotation_deg': $}})",
                  degrees)));
    const Eigen::AngleAxisd back(-degrees * pi / 180, Vector3d::UnitZ());
    for (int trial = 0; trial < 8; ++trial) {
      const Picture picture =
          Draw(session, J("{'poses': {'main': {'direction': $}}}", random.Direction()));
      picture.ForEachPixel([&](int x, int y) {
        // The file holds eight bits.
        ASSERT_LT(RelativeError(picture.radiance(x, y),
                                2 * Compass(back * picture.Ray(x, y).normalized())),
                  0.02);
      });
    }
  }
}

TEST(Environment, AMirrorShowsTheReflectedDirection) {
  SaveHdr("compass.hdr", 256, Compass);
  const Picture picture = Draw(BallIn("'map': 'compass.hdr'", "'metallic': 1, 'roughness': 0"));
  ForEachNormal(picture, [&](int x, int y, const Vector3d& n) {
    const Vector3d ray = picture.Ray(x, y).normalized();
    ASSERT_LT(RelativeError(picture.radiance(x, y), Compass(ray - 2 * ray.dot(n) * n)), 0.02);
  });
}

// Under a half sky of radiance 1 about s, a surface receives pi (1 + n.s) / 2.
TEST(Environment, HalfASkyGivesItsIrradiance) {
  SaveHdr("half.hdr", 64,
          [](const Vector3d& d) { return Vector3d(d.z() > 0 ? 1 : 0, d.y() > 0 ? 1 : 0, 1); });
  const Picture picture = Draw(BallIn("'map': 'half.hdr'", "'specular': 0"));
  ForEachNormal(picture, [&](int x, int y, const Vector3d& n) {
    ASSERT_LT(RelativeError(picture.radiance(x, y), {(1 + n.z()) / 2, (1 + n.y()) / 2, 1}), 0.01);
  });
}

TEST(Environment, ASunOfAFewTexelsKeepsItsEnergyAndDirection) {
  constexpr int kWidth = 512;
  constexpr double kRadiance = 1 << 18;
  Vector3d flux = Vector3d::Zero();
  SaveHdr("sun.hdr", kWidth, [&](const Vector3d& d) {
    const double radiance =
        d.dot(Vector3d(2, 1, 1.5).normalized()) > std::cos(0.012) ? kRadiance : 0;
    flux += d * radiance * d.head<2>().norm() * std::pow(2 * pi / kWidth, 2);
    return Vector3d::Constant(radiance);
  });
  const Picture picture = Draw(BallIn("'map': 'sun.hdr'", "'specular': 0"));
  ForEachNormal(picture, [&](int x, int y, const Vector3d& n) {
    // Blending between texels rounds off the terminator.
    const double tolerance = std::abs(n.dot(flux.normalized())) < 0.15 ? 0.04 : 0.01;
    ASSERT_NEAR(picture.radiance(x, y).x() * pi, std::max(n.dot(flux), 0.0),
                tolerance * flux.norm());
  });
}

// Seen head-on, a white metal shows the sky averaged over its lobe. Here that is integrated by
// brute force, for a bright cap of 20 degrees around the normal.
TEST(Environment, BlurFollowsRoughness) {
  const double cap = 20 * pi / 180;
  SaveHdr("cap.hdr", 512,
          [&](const Vector3d& d) { return Vector3d::Constant(d.x() > std::cos(cap) ? 1 : 0); });
  client::Session session = TheClient().Open(SceneOf(BallIn("'map': 'cap.hdr'", "'metallic': 1")));
  for (const double roughness : {0.15, 0.3, 0.45}) {
    const double a2 = std::pow(roughness, 4);
    double expected = 0;
    for (int i = 0; i < 2000; ++i) {
      const double angle = cap * (i + 0.5) / 2000;
      const double nl = std::cos(angle);
      const double ggx = a2 / (pi * std::pow((1 + nl) / 2 * (a2 - 1) + 1, 2));
      expected += ggx * 0.5 / (nl + std::sqrt(a2 + (1 - a2) * nl * nl)) * nl * 2 * pi *
                  std::sin(angle) * cap / 2000;
    }
    const Picture picture =
        Draw(session, J(R"({'change': {'objects': [{'name': 'ball', 'material': {'roughness': $}}]},
        'poses': {'main': {'position': [3, 0, 0], 'look_at': [0, 0, 0]}}})",
                        roughness));
    EXPECT_NEAR(picture.middle().x(), expected, 0.04) << roughness;
  }
}

TEST(Environment, APngIsReadAsSrgbAndLightsWithTheSkyBoxOff) {
  SavePng("sky.png", 2, {{188, 137, 0, 255}, {188, 137, 0, 255}});
  const Picture picture = Draw(BallIn("'map': 'sky.png', 'skybox': false", "'specular': 0"));
  EXPECT_THAT(picture.color(128, 128), ElementsAre(188, 137, 0));
  EXPECT_THAT(picture.color(0, 0), ElementsAre(204, 229, 255));
  EXPECT_TRUE(picture.radiance(0, 0).isZero(0));
}

}  // namespace
}  // namespace farlight::test
