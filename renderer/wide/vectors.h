// Wide vectors, with the names and the operations that GLSL gives them.
#pragma once

#include <concepts>
#include <type_traits>

#include "renderer/wide/lanes.h"

namespace FARLIGHT_WIDE {

struct vec3;
struct vec4;

struct vec2 {
  vec2() = default;
  constexpr vec2(Float first, Float second) : x(first), y(second) {}
  constexpr explicit vec2(Float all) : x(all), y(all) {}
  explicit vec2(const vec3& longer);
  explicit vec2(const vec4& longer);

  glm::vec2 operator[](int lane) const { return {x[lane], y[lane]}; }

  Float x, y;
};

struct vec3 {
  vec3() = default;
  constexpr vec3(Float first, Float second, Float third) : x(first), y(second), z(third) {}
  vec3(const vec2& xy, Float third) : x(xy.x), y(xy.y), z(third) {}
  explicit vec3(Float all) : x(all), y(all), z(all) {}
  explicit vec3(const vec4& longer);
  explicit vec3(glm::vec3 one) : x(one.x), y(one.y), z(one.z) {}

  glm::vec3 operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
  void Set(int lane, glm::vec3 one) {
    x.v[lane] = one.x;
    y.v[lane] = one.y;
    z.v[lane] = one.z;
  }

  Float x, y, z;
};

struct vec4 {
  vec4() = default;
  constexpr vec4(Float first, Float second, Float third, Float fourth)
      : x(first), y(second), z(third), w(fourth) {}
  vec4(const vec3& xyz, Float fourth) : x(xyz.x), y(xyz.y), z(xyz.z), w(fourth) {}
  explicit vec4(Float all) : x(all), y(all), z(all), w(all) {}

  Float x, y, z, w;
};

inline vec2::vec2(const vec3& longer) : x(longer.x), y(longer.y) {}
inline vec2::vec2(const vec4& longer) : x(longer.x), y(longer.y) {}
inline vec3::vec3(const vec4& longer) : x(longer.x), y(longer.y), z(longer.z) {}

template <typename T>
concept Vector = std::same_as<T, vec2> || std::same_as<T, vec3> || std::same_as<T, vec4>;

/// Applies a function of numbers to each component.
template <typename Function, Vector V, typename... More>
[[gnu::always_inline]] inline V Map(const Function& f, const V& a, const More&... more) {
  if constexpr (std::same_as<V, vec2>) {
    return {f(a.x, more.x...), f(a.y, more.y...)};
  } else if constexpr (std::same_as<V, vec3>) {
    return {f(a.x, more.x...), f(a.y, more.y...), f(a.z, more.z...)};
  } else {
    return {f(a.x, more.x...), f(a.y, more.y...), f(a.z, more.z...), f(a.w, more.w...)};
  }
}

#define FARLIGHT_UNARY(name)                        \
  template <Vector V>                               \
  inline V name(const V& a) {                       \
    return Map([](Float x) { return name(x); }, a); \
  }

// Either side may be one number for all the components.
#define FARLIGHT_BINARY(name, of_x_and_y)                          \
  template <Vector V>                                              \
  inline V name(const V& a, const V& b) {                          \
    return Map([](Float x, Float y) { return of_x_and_y; }, a, b); \
  }                                                                \
  template <Vector V>                                              \
  inline V name(const V& a, Float b) {                             \
    return name(a, V(b));                                          \
  }                                                                \
  template <Vector V>                                              \
  inline V name(Float a, const V& b) {                             \
    return name(V(a), b);                                          \
  }

FARLIGHT_UNARY(abs)
FARLIGHT_UNARY(floor)
FARLIGHT_UNARY(fract)
FARLIGHT_UNARY(sqrt)
FARLIGHT_BINARY(operator+, x + y)
FARLIGHT_BINARY(operator-, x - y)
FARLIGHT_BINARY(operator*, (x * y))
FARLIGHT_BINARY(operator/, x * (1 / y))
FARLIGHT_BINARY(min, min(x, y))
FARLIGHT_BINARY(max, max(x, y))
FARLIGHT_BINARY(step, step(x, y))
#undef FARLIGHT_UNARY
#undef FARLIGHT_BINARY

template <Vector V>
inline V operator-(const V& a) {
  return Map([](Float x) { return -x; }, a);
}

template <typename T>
concept Number = Vector<T> || std::same_as<T, Float>;

template <Number T>
inline void operator+=(T& a, const auto& b) {
  a = a + b;
}
template <Number T>
inline void operator*=(T& a, const auto& b) {
  a = a * b;
}

template <Vector V>
inline V Select(Mask mask, const V& a, const V& b) {
  return Map([&](Float x, Float y) { return Select(mask, x, y); }, a, b);
}

/// Of any struct of wide numbers.
template <typename Record>
  requires std::is_aggregate_v<Record>
inline Record Select(Mask mask, const Record& a, const Record& b) {
  auto fields = std::bit_cast<std::array<Int, sizeof(Record) / sizeof(Int)>>(a);
  const auto others = std::bit_cast<decltype(fields)>(b);
#pragma GCC unroll 16
  for (size_t i = 0; i < fields.size(); ++i) fields[i] = mask != 0 ? fields[i] : others[i];
  return std::bit_cast<Record>(fields);
}

template <Vector V>
inline V mix(const V& a, const V& b, Float share) {
  return a + (b - a) * share;
}
template <Vector V, typename Low, typename High>
inline V clamp(const V& a, const Low& low, const High& high) {
  return min(max(a, low), high);
}

inline Float dot(const vec2& a, const vec2& b) { return a.x * b.x + a.y * b.y; }
inline Float dot(const vec3& a, const vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Float dot(const vec4& a, const vec4& b) { return dot(vec3(a), vec3(b)) + a.w * b.w; }
template <Vector V>
inline Float length(const V& a) {
  return sqrt(dot(a, a));
}
template <Vector V>
inline V normalize(const V& a) {
  return a / length(a);
}
inline vec3 cross(const vec3& a, const vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline vec3 reflect(const vec3& a, const vec3& n) { return a - n * (2 * dot(a, n)); }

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

}  // namespace FARLIGHT_WIDE
