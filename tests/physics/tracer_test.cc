// Light transport, against closed forms.
#include <Eigen/Geometry>

#include "tests/support/fixtures.h"

namespace farlight::test {
namespace {

// `things` are a scene's keys but its cameras and settings.
Picture Trace(const std::string& things, const std::string& camera, const std::string& settings) {
  return Draw(
      J("{$, 'cameras': [{'name': 'main', $}], 'settings': {'engine': 'path', 'tone_map': 'none', "
        "$}}",
        things, camera, settings));
}

Vector3d Mean(const Picture& picture) {
  Vector3d sum = Vector3d::Zero();
  picture.ForEachPixel([&](int x, int y) { sum += picture.radiance(x, y); });
  return sum / (picture.width() * picture.height());
}

// All its pixels see next to one point.
std::string Probe(const Vector3d& eye, const Vector3d& target) {
  return J("'width': 8, 'height': 8, 'fov_y_deg': 0.01, 'pose': {'position': $, 'look_at': $}", eye,
           target);
}

const Vector3d kOrigin = Vector3d::Zero();
constexpr const char* kFloor =
    "{'name': 'floor', 'plane': {'size': [99, 99]}, 'material': {'specular': 0}}";
constexpr const char* kDark = "'environment': {'color': [0, 0, 0]}";

// At the origin, on a white floor.
double Illuminance(const std::string& lights, const std::string& objects = "",
                   const std::string& settings = "'samples': 256") {
  return pi * Mean(Trace(J("'objects': [$ $], 'lights': [$], $", kFloor, objects,
                           lights.empty() ? "{'name': 'off', 'point': {}, 'intensity': 0}" : lights,
                           kDark),
                         Probe({0.02, 0.01, 0.02}, kOrigin), settings))
                  .y();
}

TEST(Tracer, AWhiteFurnaceStaysWhiteAtEveryRoughness) {
  SaveHdr("even.hdr", 16, [](const Vector3d&) { return Grey(0.5); });
  for (const char* light :
       {"'environment': {'color': [0.5, 0.5, 0.5]}", "'environment': {'map': 'even.hdr'}"}) {
    for (const char* kind : {"'metallic': 1", "'metallic': 0.5", "'metallic': 0",
                             "'transmission': 1", "'transmission': 0.5"}) {
      for (const double roughness : {0.0, 0.1, 0.25, 0.5, 0.75, 1.0}) {
        const Picture picture = Trace(J("'objects': [{'name': 'ball', 'sphere': {'radius': 1}, "
                                        "'material': {$, 'roughness': $}}], $",
                                        kind, roughness, light),
                                      "'width': 16, 'height': 16, 'orthographic': {'height': 2}, "
                                      "'pose': {'position': [0, 0, -2]}",
                                      "'samples': 256, 'max_bounces': 200");
        EXPECT_NEAR(Mean(picture).y(), 0.5, 0.005) << kind << ", " << roughness;
      }
    }
  }
}

TEST(Tracer, AClosedRoomSumsItsBounces) {
  const Vector3d albedo(0.2, 0.5, 0.8);
  for (const char* shape : {"'box': {'size': [2, 3, 4]}", "'sphere': {'radius': 2}"}) {
    const std::string room =
        J("'objects': [{'name': 'room', $, 'material': {'base_color': $, 'specular': 0, "
          "'emissive': [3, 3, 3]}}], $",
          shape, albedo, kDark);
    const auto mean = [&](int bounces) {
      return Mean(
          Trace(room, "'width': 16, 'height': 16", J("'samples': 256, 'max_bounces': $", bounces)));
    };
    EXPECT_LT((mean(200).array() * (1 - albedo.array()) / 3 - 1).abs().maxCoeff(), 0.005);
    EXPECT_LT(RelativeError(mean(0), 3 * (1 + albedo.array())), 1e-3);
    EXPECT_LT(RelativeError(mean(1), 3 * (1 + albedo.array() + albedo.array().square())), 2e-3);
  }
}

// Lambert's formula for a polygon of unit radiance, wholly above the floor.
double FromPolygon(const std::vector<Vector3d>& corners) {
  double sum = 0;
  for (size_t i = 0; i < corners.size(); ++i) {
    const Vector3d a = corners[i].normalized();
    const Vector3d b = corners[(i + 1) % corners.size()].normalized();
    sum += std::acos(a.dot(b)) * a.cross(b).normalized().z();
  }
  return std::abs(sum) / 2;
}

TEST(Tracer, AreaLightsGiveTheirClosedFormsNearAndFar) {
  for (const double h : {0.3, 1.0, 8.0}) {
    const auto lit = [&](const std::string& kind, double aside = 0) {
      return Illuminance(
          J("{'name': 'lamp', $, 'pose': {'position': [$, 0, $], 'rpy_deg': [180, 0, 0]}}", kind,
            aside, h));
    };
    EXPECT_NEAR(lit("'disk': {'radius': 0.5}") / (pi * 0.25 / (0.25 + h * h)), 1, 0.003) << h;
    EXPECT_NEAR(
        lit("'sphere': {'radius': 0.2}", 0.4) / (pi * 0.04 * h / std::pow(0.16 + h * h, 1.5)), 1,
        0.003)
        << h;
    EXPECT_NEAR(lit("'point': {'radius': 0.2}", 0.4) / (h / std::pow(0.16 + h * h, 1.5)), 1, 0.003)
        << h;
    const double rectangle =
        FromPolygon({{-0.2, -0.3, h}, {0.8, -0.3, h}, {0.8, 0.3, h}, {-0.2, 0.3, h}});
    EXPECT_NEAR(lit("'rect': {'size': [1, 0.6]}", 0.3) / rectangle, 1, 0.003) << h;
    EXPECT_NEAR(lit("'triangle': {'a': [0, 0, 0], 'b': [1, 0, 0], 'c': [0.2, 0.7, 0.1]}") /
                    FromPolygon({{0, 0, h}, {1, 0, h}, {0.2, -0.7, h - 0.1}}),
                1, 0.003)
        << h;

    const auto glowing = [&](const std::string& shape, double aside) {
      return Illuminance("",
                         J(", {'name': 'lamp', $, 'pose': {'position': [$, 0, $]}, 'material': "
                           "{'base_color': [0, 0, 0], 'specular': 0, 'emissive': [1, 1, 1]}}",
                           shape, aside, h),
                         "'samples': 2048");
    };
    EXPECT_NEAR(glowing("'plane': {'size': [1, 0.6]}", 0.3) / rectangle, 1, 0.003) << h;
    EXPECT_NEAR(glowing("'sphere': {'radius': 0.2}, 'scale': [-1, 1, 1]", 0.4) /
                    (pi * 0.04 * h / std::pow(0.16 + h * h, 1.5)),
                1, 0.005)
        << h;
  }
  EXPECT_EQ(
      Illuminance("{'name': 'up', 'rect': {'size': [1, 1]}, 'pose': {'position': [0, 0, 1]}}"), 0);
}

TEST(Tracer, AWideSunGivesItsLuxAndHalfOfItAtAShadowsEdge) {
  const std::string sun =
      "{'name': 'sun', 'directional': {'angle_deg': 20}, 'intensity': 7, 'pose': {'direction': [0, "
      "0, -1]}}";
  EXPECT_NEAR(Illuminance(sun), 7, 0.01);
  const std::string blind =
      ", {'name': 'blind', 'plane': {'size': [4, 4]}, 'pose': {'position': [-2, 0, 1]}, "
      "'material': {'base_color': [0, 0, 0], 'specular': 0}}";
  EXPECT_NEAR(Illuminance(sun, blind), 3.5, 0.03);
}

TEST(Tracer, AThousandLightsOfEveryKindAddUp) {
  Random random(21);
  std::string lights =
      "{'name': 'sun', 'directional': {}, 'intensity': 50, 'pose': {'direction': [0, 0, -1]}}";
  double expected = 50;
  for (int i = 0; i < 1000; ++i) {
    const Vector3d at = random.Point(-5, 5);
    const Vector3d aim = random.Direction();
    const double power = random.Between(0, 9);
    const double facing = -aim.dot(at.normalized());
    if (std::abs(facing - std::cos(50 * pi / 180)) < 0.01 || at.norm() < 0.5) continue;
    const std::array kinds{"'point': {}", "'spot': {'cone_deg': 50}",
                           "'point': {}, 'attenuation': [20, 0, 0]",
                           "'rect': {'size': [0.01, 0.01]}"};
    const std::array<double, 4> gains{1, facing > std::cos(50 * pi / 180) ? 1.0 : 0,
                                      at.squaredNorm() / 20, std::max(facing, 0.0)};
    lights += J(", {'name': '$', $, 'intensity': $, 'pose': {'position': $, 'direction': $}}", i,
                kinds[i % 4], i % 4 == 3 ? power * 1e4 : power, at, aim);
    expected += power * gains[i % 4] * std::max(at.z(), 0.0) / std::pow(at.norm(), 3);
  }
  EXPECT_NEAR(Illuminance(lights, "", "'samples': 1024") / expected, 1, 0.004);
}

std::string Slab(const std::string& shape, const std::string& more = "") {
  return J(
      "{'name': 'slab', $, 'pose': {'position': [0, 0, 1]}, 'material': {'transmission': 1, "
      "'roughness': 0 $}}",
      shape, more);
}

constexpr const char* kThick = "'box': {'size': [9, 9, 0.2]}";

// Each face reflects R = 0.04, and all the bounces between them pass (1 - R) / (1 + R).
TEST(Tracer, AGlassSlabPassesWhatFresnelAndBeerSay) {
  const std::string wall =
      "{'name': 'wall', 'plane': {'size': [9, 9]}, 'pose': {'position': [0, 0, 2]}, 'material': "
      "{'unlit': true}}";
  const auto seen = [&](const std::string& slab) {
    return Mean(Trace(J("'objects': [$, $], $", slab, wall, kDark), Probe(kOrigin, {0, 0, 1}),
                      "'samples': 1024"));
  };
  for (const char* shape : {kThick, "'plane': {'size': [9, 9]}"}) {
    EXPECT_NEAR(seen(Slab(shape)).x(), 0.923, 0.001);
    EXPECT_NEAR(seen(Slab(shape, ", 'ior': 2")).x(), 0.8, 0.001);
  }
  const Eigen::Array3d once(0.9, 0.5, 0.1);
  const Vector3d expected = 0.96 * 0.96 * once / (1 - (0.04 * once).square());
  EXPECT_LT(
      RelativeError(
          seen(Slab(kThick,
                    ", 'attenuation_color': [0.81, 0.25, 0.01], 'attenuation_distance': 0.4")),
          expected),
      0.002);
}

TEST(Tracer, SunlightPassesASlabWhetherTheSunHasASizeOrNot) {
  for (const char* shape : {kThick, "'plane': {'size': [9, 9]}"}) {
    for (const char* sun : {"{}", "{'angle_deg': 30}"}) {
      client::Session session =
          TheClient().Open(SceneOf(J("{'objects': [$], 'lights': [{'name': 'sun', 'directional': "
                                     "$, 'pose': {'direction': [0, 0, -1]}}]}",
                                     Slab(shape), sun)));
      v1::MeasureRequest request;
      for (const double up : {0, 0, 1}) {
        request.add_positions(0);
        request.add_normals(up);
      }
      request.mutable_settings_change()->set_samples(1 << 18);
      EXPECT_NEAR(session.Measure(request).lux(0), 0.923, 0.005) << shape << sun;
    }
  }
}

// At 45 degrees a slab of thickness t shifts a ray by t (1 - tan(asin(sin 45 / n))) along itself.
TEST(Tracer, GlassBendsBySnellsLawAndAMirrorShowsOtherObjects) {
  const auto finds = [](const std::string& optic, const Vector3d& place) {
    return Mean(Trace(J("'objects': [$, {'name': 'dot', 'sphere': {'radius': 0.002}, 'pose': "
                        "{'position': $}, 'material': {'unlit': true}}], $",
                        optic, place, kDark),
                      Probe(kOrigin, {1, 0, 1}), "'samples': 16"))
        .x();
  };
  const double shift = 0.2 * (1 - std::tan(std::asin(std::sqrt(0.5) / 1.5)));
  EXPECT_GT(finds(Slab(kThick), {2 - shift, 0, 2}), 0.85);
  EXPECT_EQ(finds(Slab(kThick), {2, 0, 2}), 0);
  const std::string mirror =
      "{'name': 'mirror', 'plane': {'size': [9, 9]}, 'pose': {'position': [0, 0, 1]}, 'material': "
      "{'metallic': 1, 'roughness': 0}}";
  EXPECT_GT(finds(mirror, {1.02, 0, 0.98}), 0.95);
}

// A wall that gives off L = E a / pi fills half of the floor's sky, and so gives it pi L / 2.
TEST(Tracer, ARedWallBleedsOntoTheFloor) {
  const std::string scene = J(
      R"('objects': [$, {'name': 'wall', 'plane': {'size': [99, 99]}, 'pose': {'position': [-0.01, 0, 0], 'rpy_deg': [0, 90, 0]},
      'material': {'base_color': [0.8, 0, 0], 'specular': 0}}], 'lights': [{'name': 'sun', 'directional': {}, 'intensity': $, 'pose': {'direction': [-1, 0, 0]}}])",
      kFloor, pi);
  const auto floor = [&](int bounces) {
    return Mean(
        Trace(scene, Probe({1, 0, 1}, kOrigin), J("'samples': 256, 'max_bounces': $", bounces)));
  };
  EXPECT_LT(floor(0).norm(), 1e-6);
  EXPECT_LT(RelativeError(floor(1), {0.4, 0, 0}), 0.005);
}

TEST(Tracer, BlendedSurfacesPassTheirShareToTheEyeAndToShadows) {
  const auto pane = [](const char* name, double z, double opacity) {
    return J(
        ", {'name': '$', 'plane': {'size': [9, 9]}, 'pose': {'position': [0, 0, $]}, 'material': "
        "{'base_color': [0, 0, 0, $], 'specular': 0}}",
        name, z, opacity);
  };
  const std::string panes = pane("a", 1, 0.25) + pane("b", 2, 0.6);
  const std::string sun = "{'name': 'sun', 'directional': {}, 'pose': {'direction': [0, 0, -1]}}";
  EXPECT_NEAR(Illuminance(sun, panes), 0.3, 1e-4);
  const Picture above = Trace(J("'objects': [$ $], 'lights': [$]", kFloor, panes, sun),
                              Probe({1, 0.3, 3}, kOrigin), "'samples': 1024");
  EXPECT_NEAR(pi * Mean(above).x(), 0.09, 0.001);
}

TEST(Tracer, ASmallSunInAMapIsFoundAndTurnsWithIt) {
  double expected = 0;  // Of a wall that faces the map's +x: the sum over its texels.
  SaveHdr("spot.hdr", 256, [&](const Vector3d& d) {
    const double radiance = d.dot(Vector3d(1, 0, 1).normalized()) > std::cos(0.06) ? 512 : 0.125;
    expected += radiance * std::max(d.x(), 0.0) * d.head<2>().norm() * std::pow(pi / 128, 2) / pi;
    return Grey(radiance);
  });
  const auto wall = [](double rotation, int samples) {
    return Trace(J("'objects': [{'name': 'wall', 'plane': {'size': [9, 9]}, 'pose': {'direction': "
                   "[0, 1, 0]}, 'material': {'specular': 0}}], "
                   "'environment': {'map': 'spot.hdr', 'rotation_deg': $}",
                   rotation),
                 Probe({0, 1, 0}, kOrigin), J("'samples': $", samples));
  };
  const Picture few = wall(90, 256);
  few.ForEachPixel([&](int x, int y) { ASSERT_NEAR(few.radiance(x, y).x() / expected, 1, 0.04); });
  EXPECT_NEAR(Mean(wall(90, 1024)).x() / expected, 1, 0.005);
  EXPECT_NEAR(Mean(wall(-90, 64)).x(), 0.125, 1e-3);
}

// A point at twice the focus spreads over half the aperture, as seen at the focus.
TEST(Tracer, DepthOfFieldBlursByTheCircleOfConfusion) {
  for (const double z : {1.0, 2.0}) {
    const Picture picture =
        Trace(J("'objects': [{'name': 'half', 'plane': {'size': [9, 9]}, 'pose': {'position': "
                "[4.5, 0, $]}, 'material': {'unlit': true}}], $",
                z, kDark),
              "'width': 40, 'height': 2, 'intrinsics': {'fx': 400, 'fy': 400, 'cx': 19.5, 'cy': "
              "0.5}, 'depth_of_field': {'aperture': 0.1, 'focus': 1}",
              "'samples': 1024");
    picture.ForEachPixel([&](int x, int y) {
      const double s = std::clamp((x - 19.5) / (z == 1 ? 1e-9 : 10), -1.0, 1.0);
      ASSERT_NEAR(picture.radiance(x, y).x(), 0.5 + (std::asin(s) + s * std::sqrt(1 - s * s)) / pi,
                  0.02);
      ASSERT_EQ(std::isfinite(picture.depth(x, y)), x >= 20);
    });
  }
}

TEST(Tracer, AmbientLightCastsNoShadowAndDoesNotBounce) {
  for (const char* material :
       {"'specular': 0", "'metallic': 1, 'roughness': 0.3", "'roughness': 0"}) {
    const Picture picture =
        Trace(J("'objects': [$, {'name': 'ball', 'sphere': {'radius': 1}, 'pose': {'position': [0, "
                "0, 1]}, 'material': {$}}], "
                "'lights': [{'name': 'fill', 'ambient': {}, 'intensity': 2}]",
                kFloor, material),
              "'width': 16, 'height': 16, 'pose': {'position': [3, 0, 3], 'look_at': [0, 0, 0.5]}",
              "'samples': 256");
    EXPECT_NEAR(Mean(picture).x(), 2, 0.01) << material;
  }
}

}  // namespace
}  // namespace farlight::test
