#pragma once

#include "renderer/composite/overlay.h"

namespace farlight::composite {

/// Whether the catchers' colour can reach the picture: in reflections, bounces or through things.
bool ShowsCatchers(const Contents& contents, const Settings& settings);

/// Projects the backdrop from the camera onto the catchers, as the albedo that makes them look like
/// it. `grey` is a light layer of the catchers alone, of any size. What is out of view gets the
/// mean.
std::shared_ptr<const Snapshot> WithPaintedCatchers(const Snapshot& snapshot, const View& view,
                                                    const Backdrop& backdrop, const Image& grey,
                                                    double exposure);

}  // namespace farlight::composite
