#pragma once

#include <memory>
#include <vector>

#include "renderer/trace/glass.h"
#include "renderer/trace/light_tree.h"
#include "renderer/trace/sky.h"

namespace farlight::trace {

/// What the tracer works out once for each surface.
struct SurfaceTraits {
  vec3 slack{};       ///< How far floats may misplace its points, along each axis.
  vec3 absorption{};  ///< For each metre inside it.
  uint32_t first_emitter = Emitter::kNoSurface;
  bool solid = false;       ///< Glass that is closed, and so refracts.
  bool plain = true;        ///< No ray passes it.
  bool textured = false;
  std::shared_ptr<const GlassAlbedo> glass_albedo;
};

/// All that paths through one snapshot need. Immutable.
struct Stage {
  /// Floats are most precise near the eye, which also aims the headlamp of a scene with no light.
  Stage(const Snapshot& snapshot, const Eigen::Isometry3d& world_from_eye);

  std::shared_ptr<const rays::RayScene> rays;
  std::vector<SurfaceTraits> traits;
  bool all_plain = true;
  /// Each of these three gets a shadow ray of its own, as a bright one is often hidden.
  LightTree lamps;
  LightTree suns;
  Sky sky;
  vec3 ambient{};
};

}  // namespace farlight::trace
