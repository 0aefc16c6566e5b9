// From two uniform numbers to points and directions. Directions are unit vectors about +z.
#pragma once

#include "renderer/trace/wide/shading.h"

namespace FARLIGHT_WIDE {

inline vec2 InDisk(vec2 u) { return OnCircle(u.y) * sqrt(u.x); }

/// With a density of z / pi.
inline vec3 ByCosine(vec2 u) { return {InDisk(u), sqrt(1 - u.x)}; }

/// Evenly. `gap` is 1 - the cosine of the half angle, so the cone spans 2 pi gap steradians.
inline vec3 InCone(vec2 u, Float gap) {
  const Float drop = u.x * gap;
  return {OnCircle(u.y) * SafeRoot(drop * (2 - drop)), 1 - drop};
}

/// The weights of the second and third corners, evenly over the area.
inline vec2 InTriangle(vec2 u) { return vec2(1 - u.y, u.y) * sqrt(u.x); }

/// A GGX normal as `v` sees them, from a spherical cap (Dupuy and Benyoub 2023).
inline vec3 VisibleNormal(vec2 u, const vec3& v, vec2 alpha) {
  const vec3 stretched = normalize(vec3(alpha.x * v.x, alpha.y * v.y, v.z));
  const vec3 cap = InCone(u, 1 + stretched.z) + stretched;
  return normalize(vec3(alpha.x * cap.x, alpha.y * cap.y, max(cap.z, 1e-9f)));
}

inline vec3 Mirrored(const vec3& v, const vec3& normal) {
  return normal * (2 * dot(v, normal)) - v;
}

/// Smith's G1, divided by 4 nv. Times GGX's D, it is the density of reflection in a visible normal.
inline Float MaskingOver4Nv(Float alpha2, Float nv) {
  return 0.5f / (nv + sqrt(alpha2 + (1 - alpha2) * nv * nv));
}

/// Of a triangle of unit vectors (Van Oosterom and Strackee 1983).
inline Float SolidAngle(const vec3& a, const vec3& b, const vec3& c) {
  return 2 * Angle(abs(dot(a, cross(b - a, c - a))), 1 + dot(a, b) + dot(b, c) + dot(a, c));
}

/// Evenly over it (Arvo 1995). The far corner of the part that has `part` steradians follows from
/// the formula above, and `across` then picks a point between it and b.
inline vec3 InSphericalTriangle(Float part, Float across, const vec3& a, const vec3& b,
                                const vec3& c) {
  const vec3 toward_c = normalize(cross(cross(a, c), a));
  const vec2 half = OnCircle(part * (0.25f / kPi));
  const vec2 turn(abs(dot(a, cross(b, toward_c))) * half.x - dot(b, toward_c) * half.y,
                  (1 + dot(a, b)) * half.y);
  const vec3 corner =
      normalize(a * (turn.x * turn.x - turn.y * turn.y) + toward_c * (2 * turn.x * turn.y));
  const Float drop = across * dot(corner - b, corner - b) * 0.5f;
  return b * (1 - drop) + normalize(cross(cross(b, corner), b)) * SafeRoot(drop * (2 - drop));
}

}  // namespace FARLIGHT_WIDE
