#pragma once

#include <vector>

#include "renderer/raster/frustum.h"
#include "renderer/raster/workspace.h"
#include "renderer/scene/lens.h"

namespace farlight::raster {

/// A pinhole view that holds all the rays of one tile of a curved lens's image, at about the
/// lens's own resolution.
struct LensFace {
  Rect tile;
  Frustum frustum;  ///< With the camera's frame as its world, and no depths.
  gl::Target
      places;  ///< For each pixel of the tile, where it lies in the face; negative if nowhere.
};

struct LensFaces {
  std::vector<LensFace> faces;
  double least_cosine = 1;  ///< Of the angle between any ray and the camera's axis.
};

/// Splits the image so that the faces have few pixels in all, and none has a side over `max_side`.
/// A face is coarsest on its axis, where it may fall to `least_density` of the lens's resolution.
LensFaces PlanFaces(const Lens& lens, int max_side, double least_density);

/// A face where a camera has it, with that camera's depth limits.
Frustum PlaceFace(const LensFaces& plan, const LensFace& face, const Camera& camera,
                  const Lens& lens, const Eigen::Isometry3d& camera_from_world);

}  // namespace farlight::raster
