#pragma once

#include "renderer/trace/vectors.h"
#include "renderer/wide/vectors.h"

namespace FARLIGHT_WIDE {

using namespace trace;  // NOLINT(google-build-using-namespace): this folder is part of it.

/// Zero outside the mask.
inline vec3 Only(Mask mask, const vec3& a) { return Select(mask, a, vec3(0)); }
inline Float MaxOf(const vec3& a) { return max(max(a.x, a.y), a.z); }
inline Float Luminance(const vec3& color) { return dot(color, vec3(shading::kLuminance)); }

inline vec3 UnitOr(const vec3& a, const vec3& fallback) {
  const Float length2 = dot(a, a);
  return Select((length2 > 1e-36f) & (length2 < 1e36f), a / sqrt(length2), fallback);
}

/// Three axes at right angles, about a unit z (Duff et al. 2017).
struct Basis {
  explicit Basis(const vec3& axis) : z(axis) {
    const Float sign = Select(z.z < 0, -1, 1);
    const Float a = -1 / (sign + z.z);
    const Float b = z.x * z.y * a;
    x = {1 + sign * z.x * z.x * a, sign * b, -sign * z.x};
    y = {b, sign + z.y * z.y * a, -z.y};
  }

  vec3 Out(const vec3& local) const { return x * local.x + y * local.y + z * local.z; }
  vec3 In(const vec3& v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }

  vec3 x{};
  vec3 y{};
  vec3 z;
};

}  // namespace FARLIGHT_WIDE
