#pragma once

#include <Eigen/Geometry>
#include <array>
#include <vector>

#include "renderer/raster/instance.h"
#include "renderer/scene/snapshot.h"

namespace farlight::raster {

/// A blended surface is in depth maps where its opacity is at least this.
inline constexpr float kOpaqueEnough = 0.98f;

/// The parts of a material that select a variant of a program.
struct Features {
  /// 1 + the set of coordinates, or 0 for no texture.
  std::array<uint8_t, kTextureSlots> textures{};
  bool vertex_colors = false;
  bool unlit = false;
  bool cutout = false;
  bool translucent = false;  ///< Its opacity counts.
  bool glass = false;
  bool solid = false;    ///< Of glass.
  bool frosted = false;  ///< Of glass.
  bool layered = false;  ///< It has a shading::Finish, as all glass does.
  bool brushed = false;
  bool shadowed = true;
  Shading shading = Shading::kPbr;  ///< DrawList sets this.
  bool mapped = false;              ///< A texture has a transform.
  bool limited = false;             ///< A frustum's DepthLimits may cut it. DrawList sets this.
  bool paired = false;  ///< One read serves the normal and the metallic-roughness textures.

  bool operator==(const Features&) const = default;
};

/// How a pass draws a surface. Surfaces with equal keys can be instances of one draw.
struct Style {
  Features features;
  uint64_t key = 0;
};

/// What the engine derives from a surface, whatever its pose.
struct SurfaceStyles {
  Style shaded;
  Style coverage;  ///< For passes that ask only where it is. Without a cutout it has no feature.
  Instance instance;
  uint64_t shadow_key = 0;  ///< All but the pose that decides its shadow.
  bool blended = false;
  uint64_t tint_key = 0;  ///< The rest of what decides the colour of its tint.
  bool tints = false;     ///< It lets some light through.
  bool may_block = true;  ///< Some of it may stop all light.
  float thickness = 0;    ///< Of solid glass: the mean length of a chord through it.
  bool glows = false;     ///< Emissive or unlit.
};

std::vector<SurfaceStyles> StyleSurfaces(const Contents& contents);

/// A surface where a snapshot has it.
struct Drawable {
  const Surface* surface = nullptr;
  const SurfaceStyles* styles = nullptr;
  Eigen::AffineCompact3d world_from_mesh;
  Eigen::Vector3d centre;  ///< Of a bounding sphere in the world.
  double radius = 0;
  double stretch = 1;  ///< The most that a length in the mesh grows.
  uint64_t shadow_key = 0;
  bool mirrored = false;
  bool restless = false;
};

/// The result points into both arguments.
std::vector<Drawable> PlaceSurfaces(const Snapshot& snapshot,
                                    const std::vector<SurfaceStyles>& styles);

}  // namespace farlight::raster
