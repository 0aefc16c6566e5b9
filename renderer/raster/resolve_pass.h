#pragma once

#include "renderer/raster/frustum.h"
#include "renderer/raster/screen.h"
#include "renderer/raster/workspace.h"
#include "renderer/scene/engine.h"

namespace farlight::raster {

/// Each is null unless it is asked for.
struct ResolvedImages {
  gl::PooledTarget color;
  gl::PooledTarget light;
};

struct Samples {
  gl::PooledTarget radiance;
  /// If they have yet to be applied, those of the Screen whose uniforms are set.
  Gains gains = {};
};

/// Anti-aliases radiance, then exposes and tone maps it over the background, so that the two
/// layers agree in every pixel.
ResolvedImages Resolve(Workspace& workspace, const Frustum& frustum, const gl::Target& gbuffer,
                       const Samples& samples, const Settings& settings,
                       std::bitset<kLayerCount> layers);

/// Bends the resolved light of a lens's face into a tile of the image. `places` is the face's.
ResolvedImages Warp(Workspace& workspace, const gl::Target& light, const gl::Target& places,
                    const Settings& settings, std::bitset<kLayerCount> layers);

}  // namespace farlight::raster
