// Wide vectors, with the names that GLSL gives them.
#pragma once

#include "renderer/trace/wide/lanes.h"

namespace FARLIGHT_WIDE {

struct vec2 {
  vec2() = default;
  constexpr vec2(Float first, Float second) : x(first), y(second) {}

  glm::vec2 operator[](int lane) const { return {x[lane], y[lane]}; }
  friend vec2 operator*(vec2 a, Float b) { return {a.x * b, a.y * b}; }
  friend vec2 operator/(vec2 a, Float b) { return a * (1 / b); }

  Float x, y;
};

struct vec3 {
  vec3() = default;
  vec3(Float first, Float second, Float third) : x(first), y(second), z(third) {}
  vec3(vec2 xy, Float third) : x(xy.x), y(xy.y), z(third) {}
  explicit vec3(Float all) : x(all), y(all), z(all) {}
  explicit vec3(glm::vec3 one) : x(one.x), y(one.y), z(one.z) {}

  glm::vec3 operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
  void Set(int lane, glm::vec3 one) {
    x.v[lane] = one.x;
    y.v[lane] = one.y;
    z.v[lane] = one.z;
  }

  friend vec3 operator-(const vec3& a) { return {-a.x, -a.y, -a.z}; }
  friend vec3 operator+(const vec3& a, const vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend vec3 operator-(const vec3& a, const vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend vec3 operator-(Float a, const vec3& b) { return vec3(a) - b; }
  friend vec3 operator*(const vec3& a, const vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
  friend vec3 operator*(const vec3& a, Float b) { return a * vec3(b); }
  friend vec3 operator/(const vec3& a, const vec3& b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
  friend vec3 operator/(const vec3& a, Float b) { return a * (1 / b); }

  Float x, y, z;
};

inline vec2 Select(Mask mask, vec2 a, vec2 b) {
  return {Select(mask, a.x, b.x), Select(mask, a.y, b.y)};
}
inline vec3 Select(Mask mask, const vec3& a, const vec3& b) {
  return {Select(mask, a.x, b.x), Select(mask, a.y, b.y), Select(mask, a.z, b.z)};
}
/// Zero outside the mask.
inline vec3 Only(Mask mask, const vec3& a) { return Select(mask, a, vec3(0)); }

inline Float dot(const vec3& a, const vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline vec3 cross(const vec3& a, const vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline Float length(const vec3& a) { return sqrt(dot(a, a)); }
inline vec3 normalize(const vec3& a) { return a / length(a); }
inline vec3 mix(const vec3& a, const vec3& b, Float share) { return a + (b - a) * share; }
inline vec3 abs(const vec3& a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
inline vec3 sqrt(const vec3& a) { return {sqrt(a.x), sqrt(a.y), sqrt(a.z)}; }
inline Float MaxOf(const vec3& a) { return max(max(a.x, a.y), a.z); }
inline Float Luminance(const vec3& color) { return dot(color, vec3(shading::kLuminance)); }

inline vec3 UnitOr(const vec3& a, const vec3& fallback) {
  const Float length2 = dot(a, a);
  return Select((length2 > 1e-36f) & (length2 < 1e36f), a / sqrt(length2), fallback);
}

/// The cosine and sine of `turns` * 2 pi, for turns from 0 to 1, within 4e-7.
inline vec2 OnCircle(Float turns) {
  // Taylor series at a quarter of the angle from pi, which is then doubled twice.
  const Float x = (turns - 0.5f) * (kPi / 2);
  const Float s = x * x;
  const Float sine =
      x * (1 + s * (-1.0f / 6 + s * (1.0f / 120 + s * (-1.0f / 5040 + s * (1.0f / 362880)))));
  const Float cosine = 1 + s * (-0.5f + s * (1.0f / 24 + s * (-1.0f / 720 + s * (1.0f / 40320))));
  const vec2 half(cosine * cosine - sine * sine, 2 * sine * cosine);
  return {half.y * half.y - half.x * half.x, -2 * half.x * half.y};
}

/// For angles from -pi to pi.
inline Float cos(Float angle) { return -OnCircle(angle * (0.5f / kPi) + 0.5f).x; }
inline Float sin(Float angle) { return -OnCircle(angle * (0.5f / kPi) + 0.5f).y; }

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
