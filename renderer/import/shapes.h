// The built-in shapes, centred on the origin. Shapes of one kind share a mesh, so that they are
// drawn as instances. Sizes must be positive. Thread-safe.
#pragma once

#include <memory>

#include "renderer/scene/model.h"

namespace farlight {

std::shared_ptr<const Model> MakeBox(const Eigen::Vector3d& size);
std::shared_ptr<const Model> MakeEllipsoid(const Eigen::Vector3d& radii);
std::shared_ptr<const Model> MakeCylinder(double radius, double length);
/// `length` leaves out the caps, and may be 0.
std::shared_ptr<const Model> MakeCapsule(double radius, double length);
std::shared_ptr<const Model> MakePlane(const Eigen::Vector2d& size);

}  // namespace farlight
