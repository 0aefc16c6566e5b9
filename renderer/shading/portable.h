// The files in this folder compile as both GLSL and C++. They hold pure functions only, with `f`
// on literals and no swizzles, `out` parameters, uniforms or texture reads. Most are also
// compiled with a lane for each path or pixel, so they choose by Select and have no branches.
#pragma once

#ifdef __cplusplus

#include <glm/glm.hpp>

#define SHADING_BEGIN namespace farlight::shading {
#define SHADING_END }
#define SHADING_FN inline
#define SHADING_CONST inline constexpr

SHADING_BEGIN
using glm::abs, glm::clamp, glm::cos, glm::dot, glm::max, glm::min, glm::mix, glm::normalize;
using glm::exp, glm::floor, glm::pow, glm::sin, glm::sqrt;
using glm::vec2, glm::vec3, glm::vec4;

template <typename T>
T Select(bool condition, T a, T b) {
  return condition ? a : b;
}
SHADING_END

#else

#define SHADING_BEGIN
#define SHADING_END
#define SHADING_FN
#define SHADING_CONST const
#define Select(condition, a, b) ((condition) ? (a) : (b))

#endif

SHADING_BEGIN

SHADING_CONST float kPi = 3.14159265358979f;

SHADING_FN float Square(float x) { return x * x; }
SHADING_FN float Saturate(float x) { return clamp(x, 0.0f, 1.0f); }

SHADING_END
