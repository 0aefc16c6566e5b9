#pragma once

#include "renderer/trace/wide/paths.h"
#include "renderer/trace/wide/warps.h"

namespace FARLIGHT_WIDE {

/// Through places in the image. Where the lens has no ray, `far` is not above 0.
inline Rays CameraRays(const Eye& eye, Int x, Int y, const Draws& u, Mask wanted) {
  const Intrinsics& k = eye.lens.intrinsics();
  const auto offset = [](Int pixel, Float within, double centre, double focal) {
    return (ToFloat(pixel) - static_cast<float>(centre + 0.5) + within) *
           static_cast<float>(1 / focal);
  };
  const vec2 at(offset(x, u.pair.x, k.cx, k.fx), offset(y, u.pair.y, k.cy, k.fy));
  vec3 origin = eye.lens.orthographic() ? vec3(at, 0) : vec3(0);
  vec3 direction = eye.lens.orthographic() ? vec3(0, 0, 1) : vec3(at, 1);
  if (eye.lens.curved()) {
    ForEach(wanted, [&](int lane) {
      const auto ray =
          eye.lens.RayAt({x[lane] - 0.5 + u.pair.x[lane], y[lane] - 0.5 + u.pair.y[lane]});
      direction.Set(lane, ray ? ToVec3(ray->direction) : glm::vec3(0));
    });
  }
  const Mask exists = (dot(direction, direction) > 0) & (dot(direction, direction) < 1e24f);
  if (eye.focus.aperture > 0) {
    // A thin lens: the ray starts elsewhere in the aperture, and still meets the point in focus.
    vec3 shift(InDisk({u.third, u.fourth}) * static_cast<float>(eye.focus.aperture / 2), 0);
    if (eye.lens.depth_is_distance()) shift = Basis(direction).Out(shift);
    origin = origin + shift;
    direction = direction - shift * static_cast<float>(1 / eye.focus.distance);
  }
  const auto turned = [&](const vec3& v) {
    return vec3(eye.turn[0]) * v.x + vec3(eye.turn[1]) * v.y + vec3(eye.turn[2]) * v.z;
  };
  const Float stretch = length(direction);
  return {turned(origin) + vec3(eye.position), stretch * eye.near, turned(direction) / stretch,
          Select(exists, stretch * eye.far, 0)};
}

}  // namespace FARLIGHT_WIDE
