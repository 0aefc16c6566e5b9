#pragma once

#include <span>
#include <utility>

#include "renderer/raster/frustum.h"

namespace farlight::raster {

/// Bounds on the z of all that a view shows. The first is close; so is the second if the view has
/// no perspective.
std::pair<double, double> VisibleDepths(const Frustum& view, std::span<const Drawable> drawables);

}  // namespace farlight::raster
