#include <Eigen/Geometry>

#include "renderer/import/prepare_mesh.h"
#include "tests/support/studio.h"

namespace farlight::test {
namespace {

using Eigen::Vector3f;

// A grid over [0, 1]^2, bent by `place`.
MeshData Sheet(int cells, const std::function<void(float u, float v, Vertex&)>& place) {
  MeshData mesh;
  const auto side = static_cast<uint32_t>(cells + 1);
  for (uint32_t row = 0; row < side; ++row) {
    for (uint32_t column = 0; column < side; ++column) {
      place(static_cast<float>(column) / static_cast<float>(cells),
            static_cast<float>(row) / static_cast<float>(cells), mesh.vertices.emplace_back());
      if (row + 1 == side || column + 1 == side) continue;
      for (const uint32_t offset : {0U, 1U, side + 1, 0U, side + 1, side})
        mesh.indices.push_back(row * side + column + offset);
    }
  }
  mesh.has_normals = true;
  return mesh;
}

MeshData Torus(float bumps) {
  return Sheet(48, [=](float u, float v, Vertex& vertex) {
    const float around = 2 * static_cast<float>(pi) * (u == 1 ? 0 : u);
    const float across = 2 * static_cast<float>(pi) * (v == 1 ? 0 : v);
    const float tube = 0.3f + bumps * std::sin(5 * around) * std::sin(3 * across);
    vertex.normal = {std::cos(across) * std::cos(around), std::cos(across) * std::sin(around),
                     std::sin(across)};
    Vector3f::Map(vertex.position.data()) =
        Vector3f(std::cos(around), std::sin(around), 0) + tube * Vector3f(vertex.normal.data());
    vertex.uv0 = {u, v};
  });
}

using Triangle = std::array<Vector3f, 3>;

std::vector<Triangle> TrianglesOf(const LodChain<Position>& chain, const Lod& lod) {
  std::vector<Triangle> triangles(lod.index_count / 3);
  for (uint32_t i = 0; i < lod.index_count; ++i) {
    triangles[i / 3][i % 3] =
        Vector3f(chain.vertices[lod.base_vertex + chain.indices[lod.first_index + i]].data());
  }
  return triangles;
}

float Distance(const Vector3f& p, const std::vector<Triangle>& triangles) {
  float least = INFINITY;
  for (const Triangle& t : triangles) {
    const Vector3f normal = (t[1] - t[0]).cross(t[2] - t[0]).normalized();
    bool over_face = !normal.isZero();
    for (int k = 0; k < 3; ++k) {
      const Vector3f edge = t[(k + 1) % 3] - t[k];
      over_face = over_face && edge.cross(p - t[k]).dot(normal) >= 0;
      least = std::min(
          least,
          (p - t[k] - edge * std::clamp((p - t[k]).dot(edge) / edge.squaredNorm(), 0.0f, 1.0f))
              .norm());
    }
    if (over_face) least = std::min(least, std::abs((p - t[0]).dot(normal)));
  }
  return least;
}

void ExpectLevelsWithinTheirErrors(MeshData surface, int trials) {
  Random random(9);
  const auto mesh = PrepareMesh(std::move(surface));
  ASSERT_GT(mesh->welded.lods.size(), 5);
  EXPECT_LT(mesh->welded.lods.back().index_count, 300);
  const std::vector<Triangle> exact = TrianglesOf(mesh->welded, mesh->welded.lods[0]);
  const auto point_on = [&](const std::vector<Triangle>& triangles) -> Vector3f {
    const Triangle& t = triangles[random.engine()() % triangles.size()];
    const Vector3f w = random.Point(0, 1).cast<float>();
    return (w[0] * t[0] + w[1] * t[1] + w[2] * t[2]) / w.sum();
  };
  for (const Lod& lod : mesh->welded.lods.subspan(1)) {
    const std::vector<Triangle> coarse = TrianglesOf(mesh->welded, lod);
    for (int trial = 0; trial < trials; ++trial) {
      ASSERT_LE(Distance(point_on(exact), coarse), lod.error);
      ASSERT_LE(Distance(point_on(coarse), exact), lod.error);
    }
  }
}

TEST(Mesh, EachLevelStaysWithinItsErrorBothWays) {
  ExpectLevelsWithinTheirErrors(Torus(0.05f), 100);
}

// Its coarser levels are measured against finer ones, not against the input.
TEST(Mesh, SoDoesEachLevelOfALargeMesh) {
  ExpectLevelsWithinTheirErrors(
      Sheet(330,
            [](float u, float v, Vertex& vertex) {
              const float spike =
                  std::lround(330 * u) % 37 == 5 && std::lround(330 * v) % 29 == 5 ? 0.003f : 0;
              vertex = {.position = {u, v,
                                     0.1f * std::sin(9 * u) * std::sin(7 * v) +
                                         0.004f * std::sin(90 * u + 30 * v) + spike},
                        .normal = {0, 0, 1}};
            }),
      6);
}

TEST(Mesh, AFlatSheetCollapsesUnlessItsColoursOrTexturesWouldChange) {
  const auto triangles_within = [](float error,
                                   const std::function<void(float, float, Vertex&)>& paint) {
    const auto mesh = PrepareMesh(Sheet(32, [&](float u, float v, Vertex& vertex) {
      vertex = {.position = {u, v, 0}, .normal = {0, 0, 1}, .uv0 = {u, v}};
      paint(u, v, vertex);
    }));
    uint32_t count = 0;
    for (const Lod& lod : mesh->shaded.lods)
      count = lod.error <= error ? lod.index_count / 3 : count;
    return count;
  };
  Random random(10);
  EXPECT_LE(triangles_within(0.001f, [](float, float, Vertex&) {}), 16);
  EXPECT_GT(triangles_within(
                0.001f, [&](float, float, Vertex& vertex) { vertex.color[0] = random.engine()(); }),
            1900);
  EXPECT_GT(triangles_within(0.001f,
                             [&](float, float, Vertex& vertex) {
                               vertex.uv0[0] += static_cast<float>(random.Between(0, 0.1));
                             }),
            1500);
}

TEST(Mesh, IsClosedOnlyIfWatertightAndFacingOut) {
  MeshData torus = Torus(0);
  EXPECT_TRUE(IsClosed(torus));
  std::reverse(torus.indices.begin(), torus.indices.end());
  EXPECT_FALSE(IsClosed(torus));
  torus = Torus(0);
  torus.indices.resize(torus.indices.size() - 3);
  EXPECT_FALSE(IsClosed(torus));
}

TEST(Mesh, ArraysGiveColoursAndFlatNormals) {
  const Picture picture =
      Draw(R"({'objects': [{'name': 'sheet', 'material': {'specular': 0}, 'mesh': {
          'positions': [-1, -1, 1, 1, -1, 3, 1, 1, 3, -1, 1, 1], 'indices': [[0, 1, 2], [0, 2, 3]],
          'colors': [[1, 0, 0], [0, 1, 0], [0, 1, 0], [1, 0, 0]]}}],
      'cameras': [{'name': 'main', 'width': 33, 'height': 33}]})");
  EXPECT_LT(RelativeError(picture.middle(), Vector3d(0.5, 0.5, 0) * std::sqrt(0.5)), 0.003);
}

}  // namespace
}  // namespace farlight::test
