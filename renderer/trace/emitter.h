#pragma once

#include <optional>

#include "renderer/trace/distribution.h"

namespace farlight::trace {

/// Where light from an emitter reaches a point from.
struct Arrival {
  vec3 direction{};
  float distance = 0;
  /// Radiance; or, from an emitter with no size, irradiance. Zero for nothing. For part of a
  /// surface it is 1, and the surface says the rest.
  vec3 light{};
  float density = 0;  ///< For each steradian. 0 if the emitter has no size.
  uint32_t triangle = 0;
  vec2 weights{};
};

/// A light, a glowing triangle or a whole glowing mesh, in a RayScene's frame.
struct Emitter {
  enum Shape { kPoint, kSphere, kSun, kRectangle, kDisk, kTriangle, kMesh };
  static constexpr uint32_t kNoSurface = ~0U;

  Shape shape = kPoint;
  /// Radiance; candela for a point or sphere; lux for a sun. For a surface, an estimate.
  vec3 color{};
  /// A flat one spans origin + u * edge_u + v * edge_v, for u and v from 0 to 1, and shines toward
  /// edge_u x edge_v. For the others this is the centre.
  vec3 origin{};
  vec3 edge_u{};
  vec3 edge_v{};
  vec3 axis{};       ///< Unit: the way that it shines.
  float radius = 0;  ///< Of a sphere or a mesh's bounds; for a sun, the sine of its half angle.
  float area = 0;
  vec3 attenuation{0, 0, 1};
  float cone_rad = kPi;
  vec2 cone_edge{0, 1};
  bool two_sided = false;
  bool casts_shadows = true;
  uint32_t surface = kNoSurface;
  uint32_t triangle = 0;
  const Distribution* triangles = nullptr;  ///< Of a mesh.

  bool flat() const { return shape == kRectangle || shape == kDisk || shape == kTriangle; }
  vec3 centre() const { return flat() ? origin + (edge_u + edge_v) * (shape == kTriangle ? 1.0f / 3 : 0.5f) : origin; }
  /// Of a ball about the centre that holds it.
  float Reach() const;

  /// Picks a direction toward it: evenly by solid angle, or by area where it is so far away that
  /// the two hardly differ.
  Arrival Sample(const rays::RayScene& scene, vec3 from, vec2 u) const;

  /// What a ray from `from` meets of a light that has a size, with the density that Sample has.
  Arrival Meet(vec3 from, vec3 direction) const;

  /// Sample's density for a point of the surface that this is part of.
  float DensityAt(const rays::RayScene& scene, vec3 from, vec3 direction, const rays::Hit& hit) const;
};

}  // namespace farlight::trace
