// What the importers of node hierarchies share.
#pragma once

#include <Eigen/Geometry>

#include "renderer/core/error.h"
#include "renderer/core/limits.h"

namespace farlight {

inline Eigen::Affine3d ZUpFromYUp() {
  Eigen::Affine3d turn = Eigen::Affine3d::Identity();
  turn.linear() << 1, 0, 0, 0, 0, -1, 0, 1, 0;
  return turn;
}

inline Eigen::Affine3d CheckedTransform(const Eigen::Affine3d& transform) {
  if (!(transform.matrix().array().abs() <= limits::kMagnitude).all())
    Reject("its transform holds a number beyond {:g}", limits::kMagnitude);
  return transform;
}

}  // namespace farlight
