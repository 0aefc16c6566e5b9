#include "renderer/shading/albedo_table.h"
#include "renderer/shading/directions.h"
#include "tests/support/studio.h"

namespace farlight::shading {
namespace {

LobeAlbedo AlbedoAt(float cosine, float roughness) {
  static const std::vector<LobeAlbedo> kTable = TabulateAlbedo();
  const glm::ivec2 at = glm::round(vec2(cosine, roughness) * kAlbedoTableSteps);
  return kTable[at.y * kAlbedoTableWidth + at.x];
}

vec3 Eval(const SurfaceMaterial& material, vec3 v, vec3 l) {
  return EvalBrdf(MakeBrdf(material, v.z, AlbedoAt(v.z, material.roughness)), {0, 0, 1}, v, l, l.z,
                  AlbedoAt(l.z, material.roughness));
}

float Between(test::Random& random, double low, double high) {
  return static_cast<float>(random.Between(low, high));
}

vec3 Upward(test::Random& random) {
  const Eigen::Vector3d d = random.Direction();
  return normalize(vec3(d.x(), d.y(), std::abs(d.z()) + 0.15));
}

// Integrated on a plain grid, which shares nothing with the table's sampling.
TEST(Brdf, AWhiteSurfaceReflectsAllTheLightFromAnyDirection) {
  test::Random random(15);
  constexpr int kSteps = 300;
  for (int trial = 0; trial < 20; ++trial) {
    const SurfaceMaterial white{vec3(1), Between(random, 0, 1), Between(random, 0.25, 1),
                                Between(random, 0, 1)};
    const vec3 v = Upward(random);
    double albedo = 0;
    for (int row = 0; row < kSteps; ++row) {
      for (int column = 0; column < 2 * kSteps; ++column) {
        const vec3 l = DirectionFromLatLong((vec2(column, row) + 0.5f) / (2.0f * kSteps));
        albedo += Eval(white, v, l).x * l.z * std::sqrt(1 - l.z * l.z) * Square(kPi / kSteps) / 2;
      }
    }
    EXPECT_NEAR(albedo, 1, 0.01) << "roughness " << white.roughness << ", cosine " << v.z;
  }
}

TEST(Brdf, IsReciprocalAndNeverNegative) {
  test::Random random(16);
  for (int trial = 0; trial < 2000; ++trial) {
    const SurfaceMaterial material{vec3(Between(random, 0, 1)), Between(random, 0, 1),
                                   Between(random, 0, 1), Between(random, 0, 1)};
    const vec3 a = Upward(random);
    const vec3 b = Upward(random);
    const float there = Eval(material, a, b).x;
    ASSERT_GE(there, 0);
    ASSERT_NEAR(Eval(material, b, a).x, there, 1e-4 * there + 1e-7);
  }
}

TEST(Directions, BothMapsComeBackToWhereTheyStarted) {
  test::Random random(17);
  for (int trial = 0; trial < 2000; ++trial) {
    const Eigen::Vector3d d = random.Direction();
    const vec3 direction(d.x(), d.y(), d.z());
    ASSERT_LT(glm::distance(DirectionFromOctahedral(OctahedralFromDirection(direction)), direction),
              1e-5);
    ASSERT_LT(glm::distance(DirectionFromLatLong(LatLongFromDirection(direction)), direction),
              1e-4);
  }
}

}  // namespace
}  // namespace farlight::shading
