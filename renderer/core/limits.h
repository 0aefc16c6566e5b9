#pragma once

#include <cstdint>

/// Sizes past which input is refused, whatever flag_limits.h says. docs/server.md lists them for
/// users.
namespace farlight::limits {

inline constexpr uint32_t kImageSide = 16384;
inline constexpr uint32_t kStepFrames = 4096;
inline constexpr size_t kCalibrationBytes = 1 << 20;
inline constexpr uint32_t kSamples = 1 << 20;
inline constexpr uint32_t kBounces = 1000;
inline constexpr int kMeterPoints = 100'000;
inline constexpr int kConstellation = 256;
inline constexpr size_t kNameBytes = 512;
/// Of any length, intensity or factor: far past real scenes, and safe to multiply as floats.
inline constexpr double kMagnitude = 1e12;

}  // namespace farlight::limits
