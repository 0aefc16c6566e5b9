// The things in a scene as users describe them. scene.proto gives each field's meaning and range.
#pragma once

#include <Eigen/Geometry>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "renderer/scene/camera.h"
#include "renderer/scene/model.h"

namespace farlight {

struct Object {
  std::shared_ptr<const Model> model;  ///< Null for a bare frame.
  Eigen::Vector3d scale = Eigen::Vector3d::Ones();
  uint32_t label = 0;
  MaterialOverride material;
  bool visible = true;
  bool see_through = false;
};

enum class LightKind { kDirectional, kPoint, kSpot, kAmbient, kRect, kDisk, kSphere, kTriangle };

struct Light {
  LightKind kind = LightKind::kDirectional;
  double cone_rad = 0;  ///< Half angle of a spot's cone, or of a directional light's disk.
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

struct Environment {
  std::shared_ptr<const EnvironmentMap> map;        ///< Null for a uniform colour.
  Eigen::Vector3d color = Eigen::Vector3d::Ones();  ///< White with a map.
  double intensity = 1;
  double rotation_rad = 0;
  bool skybox = true;
};

enum class EngineKind { kRaster, kPath };
enum class Quality { kStandard, kFast, kHigh };
enum class ToneMap { kNeutral, kFilmic, kAces, kNone };

struct Settings {
  Quality quality = Quality::kStandard;
  double exposure = 1;
  std::optional<double> metered = 1;  ///< Multiplies it. Empty until the frame has been metered.
  ToneMap tone_map = ToneMap::kNeutral;
  Eigen::Vector3d background_srgb{0.8, 0.898, 1};
  uint32_t seed = 0;
  EngineKind engine = EngineKind::kRaster;
  uint32_t samples = 64;
  int max_bounces = 12;
  double noise_target = 0;
  bool denoise = false;

  /// All of the exposure but what metering the frame would add.
  double known_exposure() const { return exposure * metered.value_or(1); }
};

/// Anything with a name and a pose. `a_from_b` maps b coordinates to a, here and everywhere.
struct Node {
  std::variant<Object, Light, Camera> thing;
  std::string parent;  ///< Empty for the world.
  Eigen::Isometry3d parent_from_node = Eigen::Isometry3d::Identity();
};

}  // namespace farlight
