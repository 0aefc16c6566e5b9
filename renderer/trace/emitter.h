#pragma once

#include "renderer/trace/vectors.h"

namespace farlight::trace {

// Shapes; the flat ones come last. They are no enum, as wide numbers do not mix with those.
inline constexpr int32_t kBall = 0;
inline constexpr int32_t kSun = 1;
inline constexpr int32_t kMesh = 2;
inline constexpr int32_t kRectangle = 3;
inline constexpr int32_t kDisk = 4;
inline constexpr int32_t kTriangle = 5;

// Flags.
inline constexpr int32_t kTwoSided = 1;
inline constexpr int32_t kCastsShadows = 2;
inline constexpr int32_t kVaries =
    4;  ///< Its surface has a texture or holes, and `color` is only an estimate.
/// `triangle` is an index into Stage::profiles, and `edge_u` the x axis.
inline constexpr int32_t kProfiled = 8;

inline constexpr int32_t kNone = -1;

/// A light, a glowing triangle or a whole glowing mesh, in a RayScene's frame.
template <typename T>
struct alignas(64) EmitterOf {
  typename T::Whole shape;
  typename T::Triple color;  ///< Radiance; or candela for a ball, and lux for a sun.
  /// A flat one spans origin + u * edge_u + v * edge_v, for u and v from 0 to 1.
  typename T::Triple origin;
  typename T::Triple edge_u;
  typename T::Triple edge_v;
  typename T::Triple axis;  ///< Unit: the way that it shines.

  typename T::Triple centre;
  /// Of a ball about the centre that holds it; for a sun, the sine of its half angle.
  typename T::Real radius;
  typename T::Real area;
  typename T::Real near;  ///< Within this distance, a flat one is sampled by solid angle.
  typename T::Triple attenuation;
  typename T::Pair cone_edge;
  typename T::Whole flags;
  typename T::Whole surface;  ///< Or kNone.
  typename T::Whole triangle;
  typename T::Real margin;  ///< Shadow rays stop this far short of it.
  typename T::Real inverse_range;
};

using Emitter = EmitterOf<One>;

}  // namespace farlight::trace
