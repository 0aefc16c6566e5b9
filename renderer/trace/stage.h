#pragma once

#include <memory>
#include <vector>

#include "renderer/trace/few_triangles.h"
#include "renderer/trace/glass_albedo.h"
#include "renderer/trace/light_tree.h"
#include "renderer/trace/sky.h"

namespace farlight::trace {

// A surface's flags.
inline constexpr int32_t kPlain = 1;    ///< No ray passes it.
inline constexpr int32_t kSolid = 2;    ///< Glass that is closed, and so refracts.
inline constexpr int32_t kPainted = 4;  ///< It has textures or vertex colours.
inline constexpr int32_t kBumpy = 8;    ///< It has a normal map.
inline constexpr int32_t kUnlit = 16;
inline constexpr int32_t kOneSided = 32;
inline constexpr int32_t kMirrored = 64;
inline constexpr int32_t kLayered = 128;
inline constexpr int32_t kUnshadowed = 256;

/// A surface where it stands, as the kernel reads it.
template <typename T>
struct alignas(64) SurfaceOf {
  std::array<typename T::Triple, 3> linear;  ///< Columns. With `offset`, from the mesh's frame.
  typename T::Triple offset;
  typename T::Triple slack;  ///< How far floats may misplace its points, along each axis.
  typename T::Whole flags;

  typename T::Triple base_color;
  typename T::Real metallic;
  typename T::Real roughness;
  typename T::Real specular;
  typename T::Real transmission;
  typename T::Real ior;
  typename T::Triple absorption;    ///< For each metre inside it.
  typename T::Whole first_emitter;  ///< Or kNone.
  std::array<typename T::Real, 4> unused;
};

/// The rest of it, which is read a lane at a time.
struct SurfaceLinks {
  const Vertex* vertices;
  const uint32_t* indices;
  std::shared_ptr<const GlassAlbedo> glass_albedo;
};

/// All that paths through one snapshot need. Immutable.
struct Stage {
  /// Floats are most precise near the eye, which also aims the headlamp of a scene with no light.
  Stage(const Snapshot& snapshot, const Eigen::Isometry3d& world_from_eye);

  bool Is(uint32_t surface, int32_t flag) const { return (surfaces[surface].flags & flag) != 0; }

  std::shared_ptr<const rays::RayScene> rays;
  std::vector<SurfaceOf<One>> surfaces;
  std::vector<SurfaceLinks> links;
  std::vector<FlatTriangle> few_triangles = FewTriangles(*rays);
  bool all_plain = true;
  bool any_painted = false;
  const float* albedos;  ///< TabulateAlbedo's table.
  /// Each of these three gets a shadow ray of its own, as a bright one is often hidden.
  LightTree lamps;
  LightTree suns;
  std::vector<std::shared_ptr<const Profile>> profiles;
  Sky sky;
  vec3 ambient{};
};

}  // namespace farlight::trace
