// What stops a ray: the rules for holes, blending, sides and glass.
#pragma once

#include "renderer/trace/stage.h"

namespace farlight::trace {

/// The chance that a path's ray stops at a triangle. Only the camera looks through the back of a
/// one-sided surface, and only it sees lamps. What casts no shadow lets `diffused` paths by.
float ChanceOfStopping(const Stage& stage, const rays::Ray& ray, const rays::Hit& hit,
                       bool from_camera, bool diffused);

/// The share of light that passes along a ray of unit direction, which starts in a medium of
/// `absorption` and meets no plain surface.
///
/// Thin, smooth glass lets it through. No path can find a light with no size through a solid, so
/// if `unbent`, smooth solids let it through too, in a straight line. That is exact for a slab.
vec3 Transmittance(const Stage& stage, const rays::Ray& ray, vec3 absorption, bool unbent);

}  // namespace farlight::trace
