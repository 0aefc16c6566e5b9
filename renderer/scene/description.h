// The things in a scene as users describe them. scene.proto gives each field's meaning and range.
#pragma once

#include <Eigen/Geometry>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "renderer/core/image.h"
#include "renderer/scene/model.h"

namespace farlight {

struct Object {
  std::shared_ptr<const Model> model;  ///< Null for a bare frame.
  Eigen::Vector3d scale = Eigen::Vector3d::Ones();
  uint32_t label = 0;
  MaterialOverride material;
  bool visible = true;
};

enum class LightKind { kDirectional, kPoint, kSpot, kAmbient };

struct Light {
  LightKind kind = LightKind::kDirectional;
  double cone_rad = 0;  ///< Half angle.
  double intensity = 1;
  Eigen::Vector3d color = Eigen::Vector3d::Ones();
  Eigen::Vector3d attenuation = Eigen::Vector3d::UnitZ();
  bool cast_shadows = true;
};

/// In pixels; (0, 0) is the centre of the top-left pixel.
struct Intrinsics {
  double fx = 0;
  double fy = 0;
  double cx = 0;
  double cy = 0;

  /// The same rays on an image whose sides are multiplied by these factors.
  Intrinsics Scaled(double x, double y) const {
    return {fx * x, fy * y, (cx + 0.5) * x - 0.5, (cy + 0.5) * y - 0.5};
  }
};

/// A pinhole camera. Its frame is +x right, +y down, +z forward.
struct Camera {
  Extent size{640, 480};
  double fov_y_rad = M_PI / 4;
  std::optional<Intrinsics> calibration;  ///< Takes the place of the angle.
  double near = 0.01;
  double far = 1000;
  double min_depth = 0;
  double max_depth = std::numeric_limits<double>::infinity();

  Intrinsics intrinsics() const {
    const double focal = size.height / (2 * std::tan(fov_y_rad / 2));
    return calibration.value_or(
        Intrinsics{focal, focal, (size.width - 1) / 2.0, (size.height - 1) / 2.0});
  }
};

struct Environment {
  std::shared_ptr<const EnvironmentMap> map;        ///< Null for a uniform colour.
  Eigen::Vector3d color = Eigen::Vector3d::Ones();  ///< White with a map.
  double intensity = 1;
  double rotation_rad = 0;
  bool skybox = true;
};

enum class Quality { kStandard, kFast, kHigh };
enum class ToneMap { kNeutral, kFilmic, kAces, kNone };

struct Settings {
  Quality quality = Quality::kStandard;
  double exposure = 1;
  ToneMap tone_map = ToneMap::kNeutral;
  Eigen::Vector3d background_srgb{0.8, 0.898, 1};
};

/// Anything with a name and a pose. `a_from_b` maps b coordinates to a, here and everywhere.
struct Node {
  std::variant<Object, Light, Camera> thing;
  std::string parent;  ///< Empty for the world.
  Eigen::Isometry3d parent_from_node = Eigen::Isometry3d::Identity();
};

}  // namespace farlight
