#include "renderer/core/parallel.h"
#include "renderer/scene/lens.h"
#include "renderer/sensor/hit_images.h"
#include "renderer/sensor/seen_triangle.h"

namespace farlight::sensor {
namespace {

using Eigen::Isometry3d;
using Eigen::Vector2d;
using Eigen::Vector3d;

// For each node, where the flow's poses put it in the world.
std::vector<Isometry3d> MovedNodes(const Snapshot& snapshot, const FlowTarget& flow) {
  std::vector<Isometry3d> moved;
  for (const auto& [name, parent] : snapshot.contents->links) {
    const Isometry3d above = parent ? moved[*parent] : Isometry3d::Identity();
    Isometry3d local = snapshot.nodes[moved.size()].world_from_node;
    if (parent) local = snapshot.nodes[*parent].world_from_node.inverse() * local;
    const auto given = flow.poses.find(name);
    moved.push_back(above * (given == flow.poses.end() ? local : given->second));
  }
  return moved;
}

// For each surface, what it has become; or null if it only follows its object.
std::vector<const Part*> MovedParts(const Contents& contents, const FlowTarget& flow) {
  std::vector<const Part*> parts(contents.surfaces.size());
  for (const auto [first, count] : contents.objects) {
    const auto found = flow.parts.find(contents.links[contents.surfaces[first].node].name);
    for (size_t i = 0; found != flow.parts.end() && i < count; ++i)
      parts[first + i] = &found->second[i];
  }
  return parts;
}

// How far a point of a surface moves in its object's frame.
Vector3d InnerMove(const Surface& now, const Part& then, uint32_t triangle, glm::vec2 weights) {
  const auto place = [&](const Mesh& mesh) -> Vector3d {
    const auto at = [&](int k) -> Vector3d {
      return Eigen::Vector3f(mesh.Corner(triangle, k).position.data()).cast<double>();
    };
    return at(0) + weights.x * (at(1) - at(0)) + weights.y * (at(2) - at(0));
  };
  return then.model_from_mesh * place(*then.mesh) - now.node_from_mesh * place(*now.mesh);
}

}  // namespace

Image MakeFlow(const HitFrame& frame) {
  const Snapshot& snapshot = frame.snapshot;
  const View& view = frame.view;
  const Isometry3d then_from_world = view.flow.world_from_camera.inverse();
  // From the camera's frame now to its frame then, for a point that is fixed to each node.
  const std::vector<Isometry3d> moved = MovedNodes(snapshot, view.flow);
  std::vector<Isometry3d> motions(moved.size());
  for (size_t i = 0; i < motions.size(); ++i) {
    motions[i] = then_from_world * moved[i] * snapshot.nodes[i].world_from_node.inverse() *
                 view.world_from_camera;
  }
  const Eigen::Matrix3d sky_turn = (then_from_world * view.world_from_camera).linear();
  const std::vector<const Part*> parts = MovedParts(*snapshot.contents, view.flow);
  const SeenSurfaces seen(snapshot, view);

  const Lens lens(view.camera);
  const PixelRays pixel_rays(lens);
  const Extent size = lens.size();
  Image image;
  auto* pixels = image.Allocate<glm::vec2>(size, PixelFormat::kRg32f);
  ParallelFor(size.height, [&](size_t y) {
    SeenTriangle triangle;
    for (int x = 0; x < size.width; ++x) {
      const size_t i = y * size.width + x;
      const CameraRay ray = pixel_rays.At(x, static_cast<int>(y));
      std::optional<Vector2d> then;
      if (const uint32_t surface = frame.layers[kSurfaceLayer].samples<uint32_t>()[i]) {
        const double depth = frame.layers[kDepthLayer].samples<float>()[i];
        const Surface& hit = seen.surfaces[surface - 1];
        const Vector3d point = ray.origin + depth * ray.direction;
        Vector3d target = motions[hit.node] * point;
        if (const Part* part = parts[surface - 1]) {
          const uint32_t index = frame.layers[kTriangleLayer].samples<uint32_t>()[i];
          triangle.MoveTo(seen, surface - 1, index);
          const glm::vec2 weights = triangle.WeightsAt({point.x(), point.y(), point.z()});
          target += then_from_world.linear() *
                    (moved[hit.node].linear() * InnerMove(hit, *part, index, weights));
        }
        then = lens.Project(target);
      } else if (!lens.orthographic() && !ray.direction.isZero(0)) {
        then = lens.Project(sky_turn * ray.direction);
      }
      const Vector2d step = then ? lens.Between({x, y}, *then) : Vector2d(NAN, NAN);
      pixels[i] = glm::vec2(step.x(), step.y());
    }
  });
  return image;
}

}  // namespace farlight::sensor
