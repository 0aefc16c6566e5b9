// Checked reads of a message's numbers. Each error starts with the field's name, so that Within
// can put the rest of its place in front.
#pragma once

#include <google/protobuf/repeated_field.h>

#include <Eigen/Core>
#include <string_view>

#include "renderer/core/error.h"
#include "renderer/core/limits.h"

namespace farlight::wire {

struct Range {
  double low;
  double high;
  std::string_view text;
};

inline constexpr double kTiny = 1 / limits::kMagnitude;
inline constexpr Range kFinite{-limits::kMagnitude, limits::kMagnitude,
                               "a finite number, at most 1e12 in size"};
inline constexpr Range kPositive{kTiny, limits::kMagnitude,
                                 "a positive number, from 1e-12 to 1e12"};
inline constexpr Range kNotNegative{0, limits::kMagnitude, "a number from 0 to 1e12"};
inline constexpr Range kUnit{0, 1, "a number from 0 to 1"};

inline bool Contains(const Range& range, double value) {
  return value >= range.low && value <= range.high;
}

inline double Number(std::string_view field, double value, const Range& range) {
  if (!Contains(range, value)) Reject("{}: expected {}, but found {}", field, range.text, value);
  return value;
}

template <int kLength>
Eigen::Vector<double, kLength> Numbers(std::string_view field,
                                       const google::protobuf::RepeatedField<double>& values,
                                       const Range& range) {
  if (values.size() != kLength)
    Reject("{}: expected {} numbers, but found {}", field, kLength, values.size());
  for (int i = 0; i < kLength; ++i) {
    if (!Contains(range, values[i])) Number(fmt::format("{}[{}]", field, i), values[i], range);
  }
  return Eigen::Vector<double, kLength>(values.data());
}

/// Converts an enum whose values are in the same order in the proto and in C++.
template <typename Enum>
Enum Choice(std::string_view field, int value, int count) {
  if (value < 0 || value >= count)
    Reject("{}: expected a value from 0 to {}, but found {}", field, count - 1, value);
  return static_cast<Enum>(value);
}

inline double Radians(double degrees) { return degrees * (M_PI / 180); }

/// Returns `work()`, with "`field`." put in front of any Error that it throws.
template <typename Work>
decltype(auto) Within(std::string_view field, Work&& work) {
  try {
    return std::forward<Work>(work)();
  } catch (const Error& error) {
    Fail(error.code(), "{}.{}", field, error.what());
  }
}

}  // namespace farlight::wire
