// A device works in floats, so its depth on a surface errs by about 1e-7 of that surface's size.
// On a floor a kilometre wide, that is a tenth of a millimetre however near the camera is.
#pragma once

#include "renderer/scene/engine.h"

namespace farlight::sensor {

bool HasVastSurface(const Contents& contents);

/// The depth layer, worked out again in double precision on vast surfaces.
/// @pre `layers` has all three layers of hits.
Image CorrectDepth(const Snapshot& snapshot, const View& view, const Layers& layers);

}  // namespace farlight::sensor
