#include <Eigen/Geometry>

#include "tests/support/studio.h"

namespace farlight::test {
namespace {

// The G-buffer holds the square root of albedo in ten bits or more.
constexpr double kTolerance = 0.003;
const Vector3d kAlbedo(0.8, 0.5, 0.2);

std::string MatteFloor(const std::string& lights) {
  return J(
      R"({'objects': [{'name': 'floor', 'plane': {'size': [50, 50]}, 'material': {'base_color': $, 'specular': 0}}],
      'lights': [$], 'cameras': [{'name': 'main', 'width': 129, 'height': 97, 'fov_y_deg': 60,
                                  'pose': {'position': [0, 0, 4], 'direction': [0, 0, -1]}}]})",
      kAlbedo, lights);
}

// A Lambertian surface of albedo a under E lux has radiance a E / pi.
void ExpectIlluminance(const Picture& picture,
                       const std::function<Vector3d(const Vector3d&)>& lux) {
  picture.ForEachPixel([&](int x, int y) {
    ASSERT_LT(RelativeError(picture.radiance(x, y),
                            kAlbedo.cwiseProduct(lux(picture.OnFloor(x, y))) / pi),
              kTolerance);
  });
}

TEST(Light, DirectionalFollowsTheCosine) {
  for (const double degrees : {0.0, 30.0, 75.0}) {
    const double angle = degrees * pi / 180;
    ExpectIlluminance(
        Draw(MatteFloor(J("{'name': 'sun', 'directional': {}, 'intensity': 100000, 'color': [1, "
                          "0.5, 2], 'pose': {'direction': $}}",
                          Vector3d(std::sin(angle), 0, -std::cos(angle))))),
        [&](const Vector3d&) { return Vector3d(1e5 * std::cos(angle) * Vector3d(1, 0.5, 2)); });
  }
}

TEST(Light, PointAndSpotFollowTheInverseSquare) {
  const Vector3d lamp(0.3, -0.2, 2);
  for (const char* kind : {"'point': {}", "'spot': {'cone_deg': 80}"}) {
    ExpectIlluminance(
        Draw(MatteFloor(J("{'name': 'lamp', $, 'intensity': 100, 'pose': {'position': $, "
                          "'direction': [0, 0, -1]}}",
                          kind, lamp))),
        [&](const Vector3d& p) { return Grey(100 * lamp.z() / std::pow((lamp - p).norm(), 3)); });
  }
}

TEST(Light, AttenuationIsConstantLinearAndQuadratic) {
  Random random(1);
  for (int trial = 0; trial < 5; ++trial) {
    const Vector3d k = trial < 3 ? Vector3d::Unit(trial) : random.Point(0.1, 2);
    ExpectIlluminance(
        Draw(MatteFloor(
            J("{'name': 'lamp', 'point': {}, 'attenuation': $, 'pose': {'position': [0, 0, 3]}}",
              k))),
        [&](const Vector3d& p) {
          const double d = (p - Vector3d(0, 0, 3)).norm();
          return Grey(3 / d / (k[0] + k[1] * d + k[2] * d * d));
        });
  }
}

TEST(Light, ASpotEndsAtItsHalfAngle) {
  for (const double cone : {10.0, 45.0, 65.0, 110.0}) {
    // The widest points sideways, so that its edge falls on the floor too.
    const Vector3d axis = cone > 90 ? Vector3d(1, 0, 0) : Vector3d(0, 0, -1);
    const Picture picture =
        Draw(MatteFloor(J("{'name': 'lamp', 'spot': {'cone_deg': $}, 'pose': {'position': [0, 0, "
                          "1.2], 'direction': $}}",
                          cone, axis)));
    std::array<int, 2> seen{};
    picture.ForEachPixel([&](int x, int y) {
      const Vector3d ray = picture.OnFloor(x, y) - Vector3d(0, 0, 1.2);
      const double angle = std::acos(ray.normalized().dot(axis)) * 180 / pi;
      if (std::abs(angle - cone) < 0.006 * cone) return;
      const double lit = kAlbedo.x() * 1.2 / std::pow(ray.norm(), 3) / pi;
      ASSERT_NEAR(picture.radiance(x, y).x() / lit, angle < cone ? 1 : 0, kTolerance) << cone;
      ++seen[angle < cone ? 1 : 0];
    });
    EXPECT_GT(std::min(seen[0], seen[1]), 20);
  }
}

TEST(Light, AmbientRadianceComesFromAHemisphere) {
  ExpectIlluminance(Draw(MatteFloor("{'name': 'fill', 'ambient': {}, 'intensity': 3}")),
                    [](const Vector3d&) { return Grey(3 * pi); });
}

TEST(Light, WithNoneAHeadlampGivesPiLux) {
  ExpectIlluminance(Draw(MatteFloor("")), [](const Vector3d&) { return Grey(pi); });
}

TEST(Light, AnyNumberAddUp) {
  Random random(2);
  std::vector<Vector3d> lamps;
  std::string lights = "{'name': 'fill', 'ambient': {}}";
  for (int i = 0; i < 41; ++i) {
    lamps.emplace_back(random.Point(-2, 2) + Vector3d(0, 0, 3));
    lights += J(", {'name': 'lamp$', 'point': {}, 'pose': {'position': $}}", i, lamps.back());
  }
  ExpectIlluminance(Draw(MatteFloor(lights)), [&](const Vector3d& p) {
    double lux = pi;
    for (const Vector3d& lamp : lamps) lux += lamp.z() / std::pow((lamp - p).norm(), 3);
    return Grey(lux);
  });
}

TEST(Light, FollowsItsParent) {
  client::Session session = TheClient().Open(SceneOf(MatteFloor(
      "{'name': 'lamp', 'point': {}, 'parent': 'main', 'pose': {'position': [0, 0, 1]}}")));
  for (const double height : {3.0, 5.0}) {
    const Picture picture =
        Draw(session,
             J("{'poses': {'main': {'position': [1, 2, $], 'direction': [0, 0, -1]}}}", height));
    EXPECT_LT(RelativeError(picture.middle(), kAlbedo / std::pow(height - 1, 2) / pi), kTolerance);
  }
}

// Seen and lit head-on, GGX has D = 1 / (pi alpha^2), V = 1/4 and F = 0.04. A black non-metal has
// no other lobe.
TEST(Light, AHighlightHasTheHeightThatGgxGives) {
  client::Session session = TheClient().Open(SceneOf(MatteFloor("")));
  for (const double roughness : {0.1, 0.3, 1.0}) {
    const Picture picture = Draw(session, J(R"({'change': {'objects': [{'name': 'floor',
        'material': {'base_color': [0, 0, 0], 'specular': 1, 'roughness': $}}]}})",
                                            roughness));
    EXPECT_LT(RelativeError(picture.middle(), Grey(pi * 0.04 / 4 / (pi * std::pow(roughness, 4)))),
              kTolerance);
  }
}

TEST(Light, EmissionAddsToReflection) {
  client::Session session = TheClient().Open(SceneOf(MatteFloor("")));
  const Picture picture = Draw(
      session, "{'change': {'objects': [{'name': 'floor', 'material': {'emissive': [0, 1, 2]}}]}}");
  EXPECT_LT(RelativeError(picture.middle(), kAlbedo + Vector3d(0, 1, 2)), kTolerance);
}

// The normal of an ellipsoid is its gradient, whatever scales or mirrors it.
TEST(Light, NormalsSurviveScalingAndMirroring) {
  const Vector3d radii(1, 0.5, 0.25);
  const Vector3d light = Vector3d(1, 2, 3).normalized();
  const Picture picture = Draw(J(
      R"({'objects': [{'name': 'egg', 'sphere': {'radius': 0.5}, 'scale': [-2, 1, 0.5], 'material': {'specular': 0}}],
      'lights': [{'name': 'sun', 'directional': {}, 'intensity': $, 'cast_shadows': false, 'pose': {'direction': $}}],
      'cameras': [{'name': 'main', 'pose': {'position': [0, 0, 2], 'direction': [0, 0, -1]}}]})",
      pi, -light));
  for (const auto& [x, y] : {std::pair{320, 240}, {450, 200}, {200, 280}, {330, 140}}) {
    const Vector3d point = picture.eye() + picture.Ray(x, y) * picture.depth(x, y);
    EXPECT_NEAR(picture.radiance(x, y).x(),
                point.cwiseQuotient(radii.cwiseAbs2()).normalized().dot(light), 0.005);
  }
}

}  // namespace
}  // namespace farlight::test
