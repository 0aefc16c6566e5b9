#include "renderer/import/lamp_body.h"

#include "renderer/import/prepare_mesh.h"
#include "renderer/import/shapes.h"

namespace farlight {
namespace {

Part FlatPart(const Light& light) {
  constexpr int kDiskSides = 96;
  const auto& [a, b, c] = light.corners;
  std::vector<Eigen::Vector3d> outline{a, b, c};
  if (light.kind == LightKind::kRect) outline = {a, b, b + c - a, c};
  if (light.kind == LightKind::kDisk) {
    outline.clear();
    for (int i = 0; i < kDiskSides; ++i) {
      const double angle = 2 * std::numbers::pi * i / kDiskSides;
      outline.emplace_back((b + c + (b - a) * std::cos(angle) + (c - a) * std::sin(angle)) / 2);
    }
  }
  // A little in front, as it may lie flush with a wall.
  const Eigen::Vector3d lift = (b - a).cross(c - a).normalized() * (1e-3 * (b - c).norm());
  MeshData mesh;
  for (const Eigen::Vector3d& corner : outline)
    Eigen::Vector3f::Map(mesh.vertices.emplace_back().position.data()) =
        (corner + lift).cast<float>();
  for (uint32_t i = 2; i < outline.size(); ++i)
    mesh.indices.insert(mesh.indices.end(), {0, i - 1, i});
  return {PrepareDeformedMesh(std::move(mesh))};
}

}  // namespace

std::shared_ptr<const Model> MakeLampBody(const Light& light) {
  const bool ball = light.punctual() || light.kind == LightKind::kSphere;
  if (!light.flat() && !(ball && light.radius > 0)) return nullptr;
  Part part =
      ball ? MakeEllipsoid(Eigen::Vector3d::Constant(light.radius))->parts[0] : FlatPart(light);
  if (!part.mesh) return nullptr;
  Eigen::Vector3f::Map(part.material.base_color.data()) =
      (light.strength() / (light.punctual() ? ShownArea(light) : 1)).cwiseMin(1e30).cast<float>();
  part.material.unlit = 1;
  part.material.occlusion_strength = 0;  // Tells reflections that its highlight is there already.
  part.material.double_sided = 0;
  return std::make_shared<Model>(Model{{part}});
}

}  // namespace farlight
