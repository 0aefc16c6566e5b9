#include "renderer/trace/few_triangles.h"

namespace farlight::trace {

std::vector<FlatTriangle> FewTriangles(const rays::RayScene& scene) {
  constexpr uint64_t kFew = 80;
  using glm::dvec3;
  std::vector<FlatTriangle> triangles;
  if (!scene.flattened() || scene.contents().triangles > kFew) return triangles;
  for (int32_t surface = 0; surface < std::ssize(scene.contents().surfaces); ++surface) {
    const Mesh& mesh = *scene.surface(surface).mesh;
    const rays::RayScene::Placement& placement = scene.placement(surface);
    for (int32_t triangle = 0; triangle < static_cast<int32_t>(mesh.triangles()); ++triangle) {
      const auto corner = [&](int k) {
        return glm::dmat3(placement.linear) * dvec3(ToVec3(mesh.Corner(triangle, k).position)) +
               dvec3(placement.offset);
      };
      const dvec3 second = corner(1) - corner(0);
      const dvec3 third = corner(2) - corner(0);
      const dvec3 normal = normalize(cross(second, third));
      const glm::dmat3 rows = transpose(inverse(glm::dmat3(normal, second, third)));
      FlatTriangle flat{.surface = surface, .triangle = triangle};
      for (int k = 0; k < 3; ++k) {
        flat.gradients[k] = rows[k];
        flat.offsets[k] = static_cast<float>(-dot(rows[k], corner(0)));
      }
      const double steepest = std::max(length(rows[1]), length(rows[2]));
      flat.least = static_cast<float>(-std::min(3e-7 * (1 + steepest * length(corner(0))), 1e-3));
      if (std::isfinite(steepest)) triangles.push_back(flat);
    }
  }
  return triangles;
}

}  // namespace farlight::trace
