#include "renderer/rays/ray_camera.h"

namespace farlight::rays {

void RayCamera::Place(const CameraRays& rays, Packet& packet) const {
  using Lanes = Eigen::Array<float, Packet::kRays, 1>;
  const auto turn = [&](const auto& from, const Eigen::Vector3f& offset, auto& to) {
    std::array<Lanes, 3> v;
    for (int axis = 0; axis < 3; ++axis)
      std::copy(from[axis].begin(), from[axis].end(), v[axis].data());
    for (int axis = 0; axis < 3; ++axis) {
      Lanes::Map(to[axis].data()) =
          turn_(axis, 0) * v[0] + turn_(axis, 1) * v[1] + turn_(axis, 2) * v[2] + offset[axis];
    }
  };
  if (parallel_) {
    turn(rays.origin, eye_, packet.origin);
  } else {
    for (int axis = 0; axis < 3; ++axis) packet.origin[axis].fill(eye_[axis]);
  }
  turn(rays.direction, Eigen::Vector3f::Zero(), packet.direction);
  packet.near.fill(near_);
  const auto& [x, y, z] = packet.direction;
  for (int i = 0; i < Packet::kRays; ++i) {
    const float length2 = x[i] * x[i] + y[i] * y[i] + z[i] * z[i];
    packet.far[i] = length2 > 0 && length2 < 1e24f ? far_ : -1;
  }
}

}  // namespace farlight::rays
