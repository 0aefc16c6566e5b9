#include <Eigen/Geometry>

#include "tests/support/fixtures.h"

namespace farlight::test {
namespace {

struct LightCase {
  const char* name;
  const char* kind;
  bool directional;
};

void PrintTo(const LightCase& light, std::ostream* out) { *out << light.name; }

class Shadow : public testing::TestWithParam<LightCase> {
 protected:
  // A floor and some objects, lit from `lamp` toward the origin.
  static std::string Scene(const std::string& objects, const Vector3d& lamp,
                           const std::string& camera) {
    return J(R"({'objects': [{'name': 'floor', 'plane': {'size': [40, 40]}, 'label': 1} $],
        'lights': [{'name': 'light', $, 'pose': {'position': $, 'look_at': [0, 0, 0]}}],
        'cameras': [{'name': 'main', $}]})",
             objects, GetParam().kind, lamp, camera);
  }

  static Vector3d Toward(const Vector3d& lamp, const Vector3d& point) {
    return (GetParam().directional ? lamp : lamp - point).normalized();
  }

  // Visits each pixel that the light would reach with the share of it that arrives.
  static void ForEachShare(
      const std::string& scene,
      const std::function<void(const Vector3d& point, uint32_t label, double share)>& visit) {
    client::Session session = TheClient().Open(SceneOf(scene));
    const Picture on = Draw(session);
    const Picture off =
        Draw(session, "{'change': {'lights': [{'name': 'light', 'cast_shadows': false}]}}");
    on.ForEachPixel([&](int x, int y) {
      if (x < 2 || y < 2 || x >= on.width() - 2 || y >= on.height() - 2) return;
      for (const int step : {-2, 2}) {  // Anti-aliasing mixes surfaces at their edges.
        if (on.label(x + step, y) != on.label(x, y) || on.label(x, y + step) != on.label(x, y))
          return;
      }
      if (on.label(x, y) == 0 || off.radiance(x, y).x() == 0) return;
      visit(on.eye() + on.Ray(x, y) * on.depth(x, y), on.label(x, y),
            on.radiance(x, y).x() / off.radiance(x, y).x());
    });
  }
};

INSTANTIATE_TEST_SUITE_P(EveryKind, Shadow,
                         testing::Values(LightCase{"directional", "'directional': {}", true},
                                         LightCase{"spot", "'spot': {'cone_deg': 40}", false},
                                         LightCase{"wide_spot", "'spot': {'cone_deg': 100}", false},
                                         LightCase{"point", "'point': {}", false}));

// The floor is dark exactly where the ray to the light passes through the ball, to within 1.5 cm.
// So this also shows that the open floor, and the ball's lit side, have no acne.
TEST_P(Shadow, OfABallFallsWhereGeometrySaysAtAnyAspectRatio) {
  Random random(3);
  const Vector3d centre(0, 0, 0.5);
  for (const char* lens :
       {"'width': 640, 'height': 480", "'width': 900, 'height': 150, 'fov_y_deg': 18",
        "'width': 150, 'height': 900, 'fov_y_deg': 90"}) {
    const double turn = random.Between(0, 2 * pi);
    const Vector3d lamp(1.5 * std::cos(turn), 1.5 * std::sin(turn), random.Between(2, 3));
    int dark = 0;
    ForEachShare(
        Scene(", {'name': 'ball', 'sphere': {'radius': 0.25}, 'label': 2, 'pose': {'position': [0, "
              "0, 0.5]}}",
              lamp, J("$, 'pose': {'position': [0.3, -1.8, 1.9], 'look_at': [0, 0, 0.1]}", lens)),
        [&](const Vector3d& point, uint32_t label, double share) {
          const Vector3d toward = Toward(lamp, point);
          const double miss = (centre - point).cross(toward).norm() - 0.25;
          if (label == 2 && (point - centre).normalized().dot(toward) > 0.25) {
            ASSERT_GT(share, 0.99);
          } else if (label == 1 && std::abs(miss) > 0.015) {
            ASSERT_NEAR(share, miss > 0 ? 1 : 0, 0.01)
                << lens << ", " << miss << " m from the edge";
            dark += miss < 0 ? 1 : 0;
          }
        });
    EXPECT_GT(dark, 300);
  }
}

TEST_P(Shadow, LeavesAnOpenFloorCleanAtAnyAngle) {
  Random random(4);
  for (const double height : {0.15, 0.5, 1.5, 6.0}) {
    const Vector3d lamp(random.Between(1, 2), random.Between(1, 2), height);
    int lit = 0;
    ForEachShare(
        Scene(
            "", lamp,
            "'width': 320, 'height': 240, 'pose': {'position': [0, -3, 1], 'look_at': [0, 0, 0]}"),
        [&](const Vector3d& point, uint32_t, double share) {
          ASSERT_GT(share, 0.99) << "at " << point.transpose() << " with the light at " << height;
          ++lit;
        });
    EXPECT_GT(lit, 10000);
  }
}

TEST_P(Shadow, StartsAtTheFootOfWhatCastsIt) {
  int near_foot = 0;
  ForEachShare(Scene(", {'name': 'wall', 'box': {'size': [1, 0.04, 0.5]}, 'label': 2, 'pose': "
                     "{'position': [0, 0.02, 0.25]}}",
                     {0.2, 2, 1.5}, "'pose': {'position': [0, -0.6, 0.6], 'look_at': [0, 0, 0]}"),
               [&](const Vector3d& point, uint32_t label, double share) {
                 if (label != 1 || std::abs(point.x()) > 0.3 || point.y() > 0 || point.y() < -0.2)
                   return;
                 ASSERT_LT(share, 0.01) << point.transpose();
                 near_foot += point.y() > -0.01 ? 1 : 0;
               });
  EXPECT_GT(near_foot, 100);
}

TEST_P(Shadow, ComesFromTheBackOfASurfaceAndNotFromItsHoles) {
  SavePng("half.png", 8,
          {{}, {}, {}, {}, {0, 0, 0, 255}, {0, 0, 0, 255}, {0, 0, 0, 255}, {0, 0, 0, 255}});
  std::array<int, 2> seen{};
  // It faces down, away from the light, and only its half toward +x is solid.
  ForEachShare(
      Scene(
          R"(, {'name': 'card', 'plane': {'size': [1, 1]}, 'pose': {'position': [0, 0, 1], 'rpy_deg': [180, 0, 0]},
                         'material': {'base_color_texture': 'half.png', 'alpha_mode': 'mask', 'double_sided': false}})",
          {0, 0, 4}, "'pose': {'position': [0, -1, 0.8], 'look_at': [0, 0, 0]}"),
      [&](const Vector3d& point, uint32_t, double share) {
        if (point.cwiseAbs().maxCoeff() > 0.4 || std::abs(point.x()) < 0.03) return;
        ASSERT_NEAR(share, point.x() < 0 ? 1 : 0, 0.01);
        ++seen[point.x() < 0 ? 1 : 0];
      });
  EXPECT_GT(std::min(seen[0], seen[1]), 1000);
}

// Inside a ball of radius 2, a ball of radius 0.1 at 1 m from the lamp hides a cone of asin(0.1).
TEST(PointShadow, FallsInEveryDirectionAndAcrossTheCubesSeams) {
  client::Session session = TheClient().Open(SceneOf(R"({
      'objects': [{'name': 'room', 'sphere': {'radius': 2}, 'material': {'specular': 0}}, {'name': 'ball', 'sphere': {'radius': 0.1}}],
      'lights': [{'name': 'lamp', 'point': {}, 'intensity': 4}],
      'cameras': [{'name': 'main', 'width': 96, 'height': 96, 'fov_y_deg': 70}]})"));
  for (int i = 0; i < 27; ++i) {
    const Vector3d axis =
        (Eigen::Vector3i(i % 3, i / 3 % 3, i / 9).array() - 1).matrix().cast<double>().normalized();
    if (axis.isZero()) continue;
    const Picture picture = Draw(
        session, J("{'poses': {'ball': {'position': $}, 'main': {'position': $, 'direction': $}}}",
                   axis, 1.4 * axis, axis));
    picture.ForEachPixel([&](int x, int y) {
      const Vector3d point = picture.eye() + picture.Ray(x, y) * picture.depth(x, y);
      const double miss = point.normalized().cross(axis).norm() - 0.1;
      if (std::abs(miss) < 0.005) return;
      ASSERT_NEAR(picture.radiance(x, y).x() * pi, miss > 0 ? 1 : 0, 0.01) << axis.transpose();
    });
  }
}

// The camera slides by whole pixels, so each point of the floor should keep its value.
TEST(SunShadow, DoesNotSwimAsTheCameraMoves) {
  client::Session session = TheClient().Open(SceneOf(R"({
      'objects': [{'name': 'floor', 'plane': {'size': [20, 20]}, 'material': {'specular': 0}},
                  {'name': 'ball', 'sphere': {'radius': 0.3}, 'pose': {'position': [-3, -1, 3]}}],
      'lights': [{'name': 'sun', 'directional': {}, 'intensity': 5, 'pose': {'direction': [3, 1, -3]}}],
      'cameras': [{'name': 'main', 'width': 300, 'height': 100, 'intrinsics': {'fx': 200, 'fy': 200, 'cx': 150, 'cy': 50}}]})"));
  const auto from = [&](int pixels) {
    return Draw(session, J("{'poses': {'main': {'position': [$, 0, 2], 'direction': [0, 0, -1]}}}",
                           pixels / 100.0));
  };
  const Picture first = from(0);
  EXPECT_EQ(first.radiance(150, 50).x(), 0);
  for (const int pixels : {1, 7, 30, 64, 99}) {
    const Picture moved = from(pixels);
    first.ForEachPixel([&](int x, int y) {
      if (x < pixels) return;
      ASSERT_NEAR(moved.radiance(x - pixels, y).x(), first.radiance(x, y).x(), 0.002) << pixels;
    });
  }
}

// A 5 cm cube on a 1 km floor, from 30 cm. At 45 degrees its shadow ends 5 cm past its foot.
TEST(SunShadow, IsSharpNearTheCameraOnAHugeFloor) {
  const Picture picture = Draw(R"({
      'objects': [{'name': 'floor', 'plane': {'size': [1000, 1000]}, 'label': 1, 'material': {'specular': 0}},
                  {'name': 'cube', 'box': {'size': [0.05, 0.05, 0.05]}, 'pose': {'position': [0, 0, 0.025]}}],
      'lights': [{'name': 'sun', 'directional': {}, 'pose': {'direction': [1, 0, -1]}}],
      'cameras': [{'name': 'main', 'pose': {'position': [0.075, -0.28, 0.08], 'look_at': [0.075, 0, 0]}}]})");
  int checked = 0;
  picture.ForEachPixel([&](int x, int y) {
    const Vector3d point = picture.OnFloor(x, y) - Vector3d(0.075, 0, 0);
    if (point.cwiseAbs().maxCoeff() > 0.015 || std::abs(point.x()) < 0.002) return;
    ASSERT_EQ(picture.radiance(x, y).x() > 0.5 * std::sqrt(0.5) / pi, point.x() > 0) << point.x();
    ++checked;
  });
  EXPECT_GT(checked, 500);
}

}  // namespace
}  // namespace farlight::test
