#pragma once

#include <Eigen/Core>
#include <array>
#include <limits>
#include <memory>
#include <numbers>
#include <optional>
#include <vector>

#include "renderer/shading/portable.h"

namespace farlight {

struct Model;

/// How a lamp's intensity varies with direction. Immutable once shared.
struct Profile {
  std::vector<float> shares;  ///< Of the peak, laid out as shading::ProfilePoint says.
  double peak_cd = 0;

  /// For a direction in the lamp's frame.
  float ShareToward(shading::vec3 direction) const;
};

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
  std::optional<double> lumens;  ///< If given, `intensity` follows from them.
  std::shared_ptr<const Profile> profile;
  int shadow_map_size = 0;
  bool visible = false;
  std::shared_ptr<const Model> body;  ///< What the camera sees of it, if anything.
  /// Ambient, diffuse and specular.
  std::array<Eigen::Vector3d, 3> phong{Eigen::Vector3d::Zero(), Eigen::Vector3d::Ones(),
                                       Eigen::Vector3d::Ones()};

  /// In its own unit, at the peak of any profile.
  Eigen::Vector3d strength() const {
    return color * (intensity * (profile ? profile->peak_cd : 1));
  }
  bool punctual() const { return kind == LightKind::kPoint || kind == LightKind::kSpot; }
  bool flat() const {
    return kind == LightKind::kRect || kind == LightKind::kDisk || kind == LightKind::kTriangle;
  }
};

/// For a scene with no light. It shines along the camera's axis, on all that the camera sees.
inline Light Headlamp() { return {.intensity = std::numbers::pi, .cast_shadows = false}; }

/// As shading::ConeFalloff takes it. What is no spot has a cone with no edge.
shading::vec2 ConeEdgeOf(const Light& light);

/// Of an area light; for a ball, that of its outline.
double ShownArea(const Light& light);

/// What it gives off at an `intensity` of 1. @pre It is neither directional nor ambient.
double UnitLumens(const Light& light);

/// Of a black body, with a luminance of 1 unless it lies outside the gamut.
Eigen::Vector3d ColorOfTemperature(double kelvin);

}  // namespace farlight
