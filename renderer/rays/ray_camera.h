#pragma once

#include "renderer/rays/ray_scene.h"
#include "renderer/scene/lens.h"
#include "renderer/scene/view.h"

namespace farlight::rays {

/// Sixteen CameraRays, a lane each.
struct CameraRays {
  void Set(int i, const CameraRay& ray) {
    for (int axis = 0; axis < 3; ++axis) {
      origin[axis][i] = ray.origin[axis];
      direction[axis][i] = ray.direction[axis];
    }
  }

  std::array<Packet::Lanes<double>, 3> origin;
  std::array<Packet::Lanes<double>, 3> direction;
};

/// Brings a view's rays into a RayScene's frame. Along them, t is depth.
class RayCamera {
 public:
  RayCamera(const RayScene& scene, const View& view)
      : turn_(view.world_from_camera.linear().cast<float>()),
        eye_((view.world_from_camera.translation() - scene.origin()).cast<float>()),
        near_(static_cast<float>(view.camera.near)),
        far_(static_cast<float>(view.camera.far)),
        parallel_(view.camera.projection == Projection::kOrthographic) {}

  /// For a direction that is zero, or too long for floats, `far` is under `near`.
  void Place(const CameraRays& rays, Packet& packet) const;

 private:
  Eigen::Matrix3f turn_;
  Eigen::Vector3f eye_;
  float near_;
  float far_;
  bool parallel_;  // Or else all its rays start at the eye.
};

}  // namespace farlight::rays
