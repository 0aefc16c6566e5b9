#include "renderer/import/shapes.h"

#include <cmath>
#include <functional>
#include <numbers>

#include "renderer/core/weak_cache.h"
#include "renderer/import/prepare_mesh.h"

namespace farlight {
namespace {

using Eigen::Vector3f;
using std::numbers::pi;

// Segments around the axis, for each level of detail.
constexpr std::array kSegments{128, 92, 64, 44, 32, 24, 16, 12, 8, 4};
// Each proportion of capsule needs a mesh of its own, so theirs are lighter.
constexpr std::array kCapsuleSegments{88, 44, 32, 24, 16, 12, 8, 4};

// Adds the square of side 1 about `centre`, with the image's right and top along these axes.
void AddSquare(const Vector3f& centre, const Vector3f& right, const Vector3f& up, MeshData& mesh) {
  const auto first = static_cast<uint32_t>(mesh.vertices.size());
  for (const float v : {0.0f, 1.0f}) {
    for (const float u : {0.0f, 1.0f}) {
      Vertex& vertex = mesh.vertices.emplace_back();
      Vector3f::Map(vertex.position.data()) = centre + (u - 0.5f) * right + (0.5f - v) * up;
      Vector3f::Map(vertex.normal.data()) = right.cross(up);
      vertex.uv0 = {u, v};
    }
  }
  for (const uint32_t corner : {0, 2, 3, 0, 3, 1}) mesh.indices.push_back(first + corner);
  mesh.has_normals = true;
}

// A point on the outline of a surface of revolution.
struct Ring {
  double radius;
  double z;
  double normal_out;
  double normal_z;
  double v;  // Negative on a flat cap, where the image is laid on from above.
};

// Turns an outline, given from the top down, about z. Textures wrap with their middle toward +x.
MeshData Revolve(const std::vector<Ring>& rings, int segments) {
  MeshData mesh;
  mesh.has_normals = true;
  for (const Ring& ring : rings) {
    for (int i = 0; i <= segments; ++i) {
      const double angle = 2 * pi * (i % segments) / segments - pi;
      const Eigen::Vector2d out(std::cos(angle), std::sin(angle));
      const Eigen::Vector2d at = ring.radius * out;
      const Eigen::Vector2d uv = ring.v < 0 ? Eigen::Vector2d(1 + at.x(), 1 - at.y()) / 2
                                            : Eigen::Vector2d(1.0 * i / segments, ring.v).eval();
      Vertex& vertex = mesh.vertices.emplace_back();
      Vector3f::Map(vertex.position.data()) << at.cast<float>(), static_cast<float>(ring.z);
      Vector3f::Map(vertex.normal.data()) << (ring.normal_out * out).cast<float>(),
          static_cast<float>(ring.normal_z);
      Eigen::Vector2f::Map(vertex.uv0.data()) = uv.cast<float>();
    }
  }
  const uint32_t stride = segments + 1;
  for (uint32_t top = 0; top + stride < mesh.vertices.size(); ++top) {
    if (top % stride == stride - 1) continue;
    for (const uint32_t offset : {0U, stride, stride + 1, 0U, stride + 1, 1U}) {
      mesh.indices.push_back(top + offset);
    }
  }
  return mesh;
}

// `curves` is how many ways the surface of radius 1 bends: 1 for a cylinder, 2 for a sphere.
std::shared_ptr<const Mesh> RevolveLevels(const std::function<std::vector<Ring>(int)>& outline,
                                          std::span<const int> counts, int curves) {
  std::vector<MeshLevel> levels;
  for (const int segments : counts) {
    const double sagitta = 1 - std::pow(std::cos(pi / segments), curves);
    levels.push_back(
        {Revolve(outline(segments), segments), levels.empty() ? 0 : static_cast<float>(sagitta)});
  }
  return PrepareMesh(std::move(levels));
}

// Radius 1. With a length of 0 it is a sphere.
std::shared_ptr<const Mesh> UnitCapsule(double length) {
  const auto outline = [&](int segments) {
    std::vector<Ring> rings;
    const int quarter = segments / 4;
    for (const int half : {0, 1}) {
      for (int i = 0; i <= quarter; ++i) {
        const double polar = pi / 2 * (half + 1.0 * i / quarter);
        const double out = half == 1 && i == quarter ? 0 : std::sin(polar);
        rings.push_back({out, std::cos(polar) + (0.5 - half) * length, out, std::cos(polar),
                         (polar + half * length) / (pi + length)});
      }
    }
    return rings;
  };
  static WeakCache<double, Mesh> cache;
  return cache.Get(length, [&] {
    return RevolveLevels(outline, length == 0 ? std::span<const int>(kSegments) : kCapsuleSegments,
                         2);
  });
}

std::shared_ptr<const Model> Scaled(std::shared_ptr<const Mesh> mesh,
                                    const Eigen::Vector3d& scale) {
  auto model = std::make_shared<Model>();
  model->solid = mesh->closed && mesh->bounds.volume() > 0;
  model->parts.push_back({std::move(mesh), {}, Eigen::Affine3d(Eigen::Scaling(scale))});
  return model;
}

}  // namespace

std::shared_ptr<const Model> MakeBox(const Eigen::Vector3d& size) {
  static const auto kCube = [] {
    MeshData mesh;
    for (int axis = 0; axis < 3; ++axis) {
      for (const float side : {-1.0f, 1.0f}) {
        const Vector3f normal = side * Vector3f::Unit(axis);
        const Vector3f up = axis == 2 ? Vector3f::UnitY() : Vector3f::UnitZ();
        AddSquare(normal / 2, up.cross(normal), up, mesh);
      }
    }
    return PrepareMesh({MeshLevel{mesh}});
  }();
  return Scaled(kCube, size);
}

std::shared_ptr<const Model> MakeEllipsoid(const Eigen::Vector3d& radii) {
  static const auto kSphere = UnitCapsule(0);
  return Scaled(kSphere, radii);
}

std::shared_ptr<const Model> MakeCylinder(double radius, double length) {
  const auto outline = [](int /*segments*/) {
    return std::vector<Ring>{{0, 0.5, 0, 1, -1}, {1, 0.5, 0, 1, -1},   {1, 0.5, 1, 0, 0},
                             {1, -0.5, 1, 0, 1}, {1, -0.5, 0, -1, -1}, {0, -0.5, 0, -1, -1}};
  };
  static const auto kCylinder = RevolveLevels(outline, kSegments, 1);
  return Scaled(kCylinder, {radius, radius, length});
}

std::shared_ptr<const Model> MakeCapsule(double radius, double length) {
  return Scaled(UnitCapsule(length / radius), Eigen::Vector3d::Constant(radius));
}

std::shared_ptr<const Model> MakePlane(const Eigen::Vector2d& size) {
  static const auto kSquare = [] {
    MeshData mesh;
    AddSquare(Vector3f::Zero(), Vector3f::UnitX(), Vector3f::UnitY(), mesh);
    return PrepareMesh({MeshLevel{mesh}});
  }();
  return Scaled(kSquare, {size.x(), size.y(), size.minCoeff()});
}

}  // namespace farlight
