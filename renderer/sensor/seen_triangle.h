// Geometry in a camera's frame, in double precision. What is measured from it does not depend on
// the rest of the scene, nor on where the world's origin is.
#pragma once

#include <vector>

#include "renderer/scene/snapshot.h"
#include "renderer/scene/view.h"
#include "renderer/shading/portable.h"

namespace farlight::sensor {

using glm::dvec3;

struct SeenSurfaces {
  SeenSurfaces(const Snapshot& snapshot, const View& view) : surfaces(snapshot.contents->surfaces) {
    const Eigen::Isometry3d camera_from_world = view.world_from_camera.inverse();
    camera_from_mesh.resize(surfaces.size());
    for (size_t i = 0; i < surfaces.size(); ++i) {
      Eigen::Matrix<double, 3, 4>::Map(&camera_from_mesh[i][0].x) =
          (camera_from_world * snapshot.WorldFromMesh(surfaces[i])).affine();
    }
  }

  const std::vector<Surface>& surfaces;
  std::vector<glm::dmat4x3> camera_from_mesh;
};

/// Follows the triangles of neighbouring pixels, which are often the same one.
class SeenTriangle {
 public:
  void MoveTo(const SeenSurfaces& seen, uint32_t surface, uint32_t triangle) {
    if (surface == surface_ && triangle == triangle_) return;
    surface_ = surface;
    triangle_ = triangle;
    std::array<dvec3, 3> corners;
    for (int i = 0; i < 3; ++i) {
      const auto [x, y, z] = seen.surfaces[surface].mesh->Corner(triangle, i).position;
      corners[i] = seen.camera_from_mesh[surface] * glm::dvec4(x, y, z, 1);
    }
    first_ = corners[0];
    to_second_ = corners[1] - first_;
    to_third_ = corners[2] - first_;
    normal_ = cross(to_second_, to_third_);
  }

  /// Twice as long as the triangle's area.
  const dvec3& normal() const { return normal_; }

  /// Where a ray meets its plane; or `rough`, if the ray all but lies in it.
  float ExactDepth(dvec3 origin, dvec3 direction, float rough) const {
    const auto depth = static_cast<float>(dot(normal_, first_ - origin) / dot(normal_, direction));
    return std::abs(depth - rough) < 0.1f * rough ? depth : rough;
  }

  /// Of the second and third corners.
  glm::vec2 WeightsAt(dvec3 point) const {
    const dvec3 across = cross(normal_, point - first_) / std::max(dot(normal_, normal_), 1e-300);
    return clamp(glm::vec2(dot(across, to_third_), -dot(across, to_second_)), 0.0f, 1.0f);
  }

 private:
  uint32_t surface_ = ~0U;
  uint32_t triangle_ = 0;
  dvec3 first_{};
  dvec3 to_second_{};
  dvec3 to_third_{};
  dvec3 normal_{};
};

}  // namespace farlight::sensor
