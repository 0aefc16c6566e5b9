// From two uniform numbers to points and directions. Directions are unit vectors about +z.
#pragma once

#include "renderer/shading/brdf.h"
#include "renderer/trace/vectors.h"

namespace farlight::trace {

/// The cosine and sine of `turns` * 2 pi, for turns from 0 to 1, within 4e-7.
inline vec2 OnCircle(float turns) {
  // Taylor series at a quarter of the angle from pi, which is then doubled twice.
  const float x = (turns - 0.5f) * (kPi / 2);
  const float s = x * x;
  const float sine = x * (1 + s * (-1.0f / 6 + s * (1.0f / 120 + s * (-1.0f / 5040 + s * (1.0f / 362880)))));
  const float cosine = 1 + s * (-0.5f + s * (1.0f / 24 + s * (-1.0f / 720 + s * (1.0f / 40320))));
  const vec2 half(cosine * cosine - sine * sine, 2 * sine * cosine);
  return {half.y * half.y - half.x * half.x, -2 * half.x * half.y};
}

inline vec2 InDisk(vec2 u) { return OnCircle(u.y) * std::sqrt(u.x); }

/// With a density of z / pi.
inline vec3 ByCosine(vec2 u) { return {InDisk(u), std::sqrt(1 - u.x)}; }

/// Evenly. `gap` is 1 - the cosine of the half angle, so the cone spans 2 pi gap steradians.
inline vec3 InCone(vec2 u, float gap) {
  const float drop = u.x * gap;
  return {OnCircle(u.y) * SafeRoot(drop * (2 - drop)), 1 - drop};
}

/// The weights of the second and third corners, evenly over the area.
inline vec2 InTriangle(vec2 u) { return vec2(1 - u.y, u.y) * std::sqrt(u.x); }

/// A GGX normal as `v` sees them, from a spherical cap (Dupuy and Benyoub 2023).
inline vec3 VisibleNormal(vec2 u, vec3 v, float alpha) {
  const vec3 stretched = normalize(vec3(alpha * v.x, alpha * v.y, v.z));
  const vec3 cap = InCone(u, 1 + stretched.z) + stretched;
  return normalize(vec3(alpha * cap.x, alpha * cap.y, std::max(cap.z, 1e-9f)));
}

/// Smith's G1, divided by 4 nv. Times GGX's D, it is the density of reflection in a visible normal.
inline float MaskingOver4Nv(float alpha2, float nv) {
  return 0.5f / (nv + std::sqrt(alpha2 + (1 - alpha2) * nv * nv));
}

/// Of a triangle of unit vectors (Van Oosterom and Strackee 1983).
inline float SolidAngle(vec3 a, vec3 b, vec3 c) {
  return 2 * std::atan2(std::abs(dot(a, cross(b - a, c - a))), 1 + dot(a, b) + dot(b, c) + dot(a, c));
}

/// Evenly over it (Arvo 1995). The far corner of the part that has `part` steradians follows from
/// the formula above, and `across` then picks a point between it and b.
inline vec3 InSphericalTriangle(float part, float across, vec3 a, vec3 b, vec3 c) {
  const vec3 toward_c = normalize(cross(cross(a, c), a));
  const vec2 half = OnCircle(part / (4 * kPi));
  const vec2 turn(std::abs(dot(a, cross(b, toward_c))) * half.x - dot(b, toward_c) * half.y,
                  (1 + dot(a, b)) * half.y);
  const vec3 corner = normalize(a * (turn.x * turn.x - turn.y * turn.y) + toward_c * (2 * turn.x * turn.y));
  const float drop = across * dot(corner - b, corner - b) / 2;
  return b * (1 - drop) + normalize(cross(cross(b, corner), b)) * SafeRoot(drop * (2 - drop));
}

}  // namespace farlight::trace
