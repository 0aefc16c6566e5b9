#include <Eigen/Geometry>

#include "tests/support/fixtures.h"

namespace farlight::test {
namespace {

constexpr const char* kK0 =
    "'name': 'main', 'intrinsics': {'fx': 500, 'fy': 500, 'cx': 319.5, 'cy': 239.5}";

std::string Wall(double z, const std::string& camera) {
  return J(
      "{'objects': [{'name': 'wall', 'plane': {'size': [$, $]}, 'pose': {'position': [0, 0, $]}}], "
      "'cameras': [{$ $}]}",
      4 * z, 4 * z, z, kK0, camera);
}

TEST(Sensor, ASquareCoversExactlyThePixelsWhoseCentresItCovers) {
  const Picture picture = Draw(
      J(R"({'objects': [{'name': 'square', 'plane': {'size': [0.201, 0.201]}, 'label': 4000000001,
      'pose': {'position': [0, 0, 1]}}], 'cameras': [{$}]})",
        kK0));
  picture.ForEachPixel([&](int x, int y) {
    const bool inside = x >= 270 && x <= 369 && y >= 190 && y <= 289;
    ASSERT_EQ(picture.label(x, y), inside ? 4000000001U : 0U);
    ASSERT_EQ(picture.depth(x, y), inside ? 1.0f : INFINITY);
  });
}

TEST(Sensor, DepthIsZNotDistance) {
  const Picture picture = Draw(Wall(2, ""));
  picture.ForEachPixel([&](int x, int y) { ASSERT_EQ(picture.depth(x, y), 2.0f); });
}

TEST(Sensor, DepthHasItsRangeAndClippingPlanes) {
  EXPECT_EQ(Draw(Wall(2, ", 'min_depth': 2.1")).depth(9, 9), 0);
  EXPECT_EQ(Draw(Wall(2, ", 'max_depth': 1.9")).depth(9, 9), INFINITY);
  EXPECT_EQ(Draw(Wall(2, ", 'min_depth': 1.9, 'max_depth': 2.1")).depth(9, 9), 2);
  for (const char* clip : {", 'near': 2.1", ", 'far': 1.9"}) {
    const Picture clipped = Draw(Wall(2, clip));
    EXPECT_EQ(clipped.depth(9, 9), INFINITY);
    EXPECT_THAT(clipped.color(9, 9), ElementsAre(204, 229, 255));
  }
}

// Every point that depth gives lies on the shape's true surface, in any pose and through any K.
TEST(Sensor, EachShapeHasItsStatedSize) {
  using Distance = double (*)(const Vector3d&);
  const std::vector<std::pair<const char*, Distance>> shapes{
      {"'box': {'size': [0.4, 0.6, 0.8]}",
       [](const Vector3d& p) { return (p.cwiseAbs() - Vector3d(0.2, 0.3, 0.4)).maxCoeff(); }},
      {"'sphere': {'radius': 0.4}", [](const Vector3d& p) { return p.norm() - 0.4; }},
      {"'cylinder': {'radius': 0.3, 'length': 0.8}",
       [](const Vector3d& p) { return std::max(p.head<2>().norm() - 0.3, std::abs(p.z()) - 0.4); }},
      {"'capsule': {'radius': 0.2, 'length': 0.6}",
       [](const Vector3d& p) {
         return (p - Vector3d(0, 0, std::clamp(p.z(), -0.3, 0.3))).norm() - 0.2;
       }},
      {"'ellipsoid': {'radii': [0.2, 0.3, 0.4]}",
       [](const Vector3d& p) {
         return 0.4 * (p.cwiseQuotient(Vector3d(0.2, 0.3, 0.4)).norm() - 1);
       }},
      {"'plane': {'size': [0.8, 1.2]}",
       [](const Vector3d& p) {
         return std::max({std::abs(p.x()) - 0.4, std::abs(p.y()) - 0.6, std::abs(p.z())});
       }},
      {"'mesh': {'positions': [[0, 0, 0], [1, 0, 0], [0, 1, 0]]}", [](const Vector3d& p) {
         return std::max({-p.x(), -p.y(), p.x() + p.y() - 1, std::abs(p.z())});
       }}};
  Random random(6);
  for (const auto& shape : shapes) {
    const Vector3d rpy = random.Point(-50, 50);
    const Vector3d turn = rpy * pi / 180;
    const Eigen::Matrix3d rotation = (Eigen::AngleAxisd(turn.z(), Vector3d::UnitZ()) *
                                      Eigen::AngleAxisd(turn.y(), Vector3d::UnitY()) *
                                      Eigen::AngleAxisd(turn.x(), Vector3d::UnitX()))
                                         .matrix();
    const Picture picture = Draw(J(
        R"({'objects': [{'name': 'shape', $, 'label': 7, 'pose': {'position': [0, 0, 2], 'rpy_deg': $}}],
        'cameras': [{'name': 'main', 'width': 200, 'height': 150, 'intrinsics': {'fx': 210, 'fy': 170, 'cx': 90.25, 'cy': 80}}]})",
        shape.first, rpy));
    int hits = 0;
    picture.ForEachPixel([&](int x, int y) {
      if (picture.label(x, y) == 0) return;
      // Curved shapes fall short by up to 0.06 % of their radius, and capsules by 0.13 %.
      ASSERT_NEAR(shape.second(rotation.transpose() *
                               (picture.Ray(x, y) * picture.depth(x, y) - Vector3d(0, 0, 2))),
                  0, 3e-4)
          << shape.first;
      ++hits;
    });
    EXPECT_GT(hits, 1000) << shape.first;
  }
}

TEST(Sensor, ParentsCarryTheirChildrenButDoNotScaleOrHideThem) {
  const Picture picture = Draw(R"({
      'objects': [{'name': 'a card', 'parent': 'arm', 'plane': {'size': [1, 1]}, 'label': 2, 'pose': {'position': [0, 0, 3]}},
                  {'name': 'arm', 'box': {'size': [1, 1, 1]}, 'scale': [4, 4, 4], 'visible': false,
                   'pose': {'position': [5, 6, 7], 'rpy_deg': [0, 90, 0]}}],
      'cameras': [{'name': 'wrist', 'parent': 'arm', 'width': 9, 'height': 9, 'pose': {'position': [0, 0, 1]}}]})");
  EXPECT_EQ(picture.label(4, 4), 2);
  EXPECT_FLOAT_EQ(picture.depth(4, 4), 2);
  EXPECT_LT(RelativeError(picture.eye(), {6, 6, 7}), 1e-12);
}

TEST(Sensor, AFrameLargerThanATileHasNoSeams) {
  const Picture picture = Draw(R"({
      'objects': [{'name': 'floor', 'plane': {'size': [99, 99]}, 'material': {'specular': 0}}],
      'lights': [{'name': 'lamp', 'point': {}, 'pose': {'position': [0, 0, 2]}}],
      'cameras': [{'name': 'main', 'width': 4500, 'height': 20, 'fov_y_deg': 0.3, 'pose': {'position': [0, -1, 3], 'look_at': [0.2, 0, 0]}}]})");
  picture.ForEachPixel([&](int x, int y) {
    const Vector3d point = picture.OnFloor(x, y);
    ASSERT_NEAR(picture.depth(x, y), -3 / picture.Ray(x, y).z(), 1e-4);
    ASSERT_NEAR(
        picture.radiance(x, y).x() * pi * std::pow((point - Vector3d(0, 0, 2)).norm(), 3) / 2, 1,
        0.002);
  });
}

}  // namespace
}  // namespace farlight::test
