#pragma once

#include <map>
#include <span>
#include <vector>

#include "renderer/raster/pixel_pass.h"
#include "renderer/raster/shadow_layout.h"
#include "renderer/raster/shadow_slots.h"

namespace farlight::raster {

/// Where the maps of some lights are. Valid until the next ShadowMaps::Update.
struct Shadows {
  /// Depths, and what transparent surfaces leave of the light on its way to each.
  std::vector<Input> maps;
  std::vector<bool> tinted;              ///< For each light.
  std::vector<std::vector<int>> layers;  ///< For each map of each light.
};

/// Draws shadow maps, and redraws only what moved. The casters that are at rest go into a still
/// map, which is kept; the restless ones are drawn over a copy of it. Depth keeps the nearest
/// whatever the order, so the result is that of drawing all at once.
class ShadowMaps {
 public:
  void BeginFrame() { ++frame_; }

  /// `scene` and `user` tell callers apart, so that each replaces its own old maps first.
  Shadows Update(Workspace& workspace, std::span<const LightLayout> lights,
                 std::span<const Drawable> drawables, uint64_t scene, uint64_t user);

  /// Frees the maps of sizes that have not been used lately.
  void Trim();

 private:
  struct Pool {
    ShadowSlots slots;
    gl::Target depths;
    gl::Target tints;
    std::vector<uint64_t> tint_keys = {};  // For each layer.
  };

  Pool& PoolOf(int side);
  static bool Grow(Pool& pool);  ///< If it had to, every map is lost.

  std::map<int, Pool> pools_;
  uint64_t frame_ = 0;
};

}  // namespace farlight::raster
