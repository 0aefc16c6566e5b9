#pragma once

#include <Eigen/Core>
#include <array>
#include <limits>
#include <numbers>

#include "renderer/shading/portable.h"

namespace farlight {

enum class LightKind { kDirectional, kPoint, kSpot, kAmbient, kRect, kDisk, kSphere, kTriangle };

/// scene.proto gives each field's meaning and range.
struct Light {
  LightKind kind = LightKind::kDirectional;
  double cone_rad = 0;  ///< Half angle of a spot's cone, or of a directional light's disk.
  double inner_cone_rad = std::numbers::pi;
  double range = std::numeric_limits<double>::infinity();
  double intensity = 1;
  Eigen::Vector3d color = Eigen::Vector3d::Ones();
  Eigen::Vector3d attenuation = Eigen::Vector3d::UnitZ();
  bool cast_shadows = true;
  double radius = 0;  ///< Of a point, spot or sphere.
  /// Of a triangle; or of a rectangle, or a disk's square, at its right angle first.
  std::array<Eigen::Vector3d, 3> corners{Eigen::Vector3d::Zero(), Eigen::Vector3d::Zero(),
                                         Eigen::Vector3d::Zero()};

  bool flat() const {
    return kind == LightKind::kRect || kind == LightKind::kDisk || kind == LightKind::kTriangle;
  }
};

/// For a scene with no light. It shines along the camera's axis, on all that the camera sees.
inline Light Headlamp() { return {.intensity = std::numbers::pi, .cast_shadows = false}; }

/// As shading::ConeFalloff takes it. What is no spot has a cone with no edge.
shading::vec2 ConeEdgeOf(const Light& light);

}  // namespace farlight
