#pragma once

#include <array>
#include <cstdint>

namespace farlight::raster {

inline constexpr unsigned kVertexBinding = 0;
inline constexpr unsigned kInstanceBinding = 1;

/// What varies between the instances of one draw, as surface.vert reads it.
struct Instance {
  using Vector = std::array<float, 4>;

  std::array<float, 12> view_from_mesh{};  ///< Row by row.
  Vector base_color{};                     ///< With opacity.
  Vector finish{};                         ///< Metallic, roughness, specular, edge tag.
  Vector emissive{};                       ///< With the opacity under which it has holes.
  Vector mapping{};                        ///< UV scale, normal scale, occlusion strength.
  uint32_t surface = 0;                    ///< As kSurfaceLayer holds it.
};

}  // namespace farlight::raster
