// The things in a scene as users describe them. scene.proto gives each field's meaning and range.
#pragma once

#include <Eigen/Geometry>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "renderer/scene/camera.h"
#include "renderer/scene/light.h"
#include "renderer/scene/model.h"

namespace farlight {

struct Object {
  std::shared_ptr<const Model> model;  ///< Null for a bare frame.
  Eigen::Vector3d scale = Eigen::Vector3d::Ones();
  uint32_t label = 0;
  MaterialOverride material;
  bool visible = true;
  bool see_through = false;
  bool cast_shadows = true;
  bool receive_shadows = true;
  bool own_lights = true;
  bool shadow_catcher = false;
  Posing posing;
};

struct Environment {
  std::shared_ptr<const EnvironmentMap> map;        ///< Null for a uniform colour.
  Eigen::Vector3d color = Eigen::Vector3d::Ones();  ///< White with a map.
  double intensity = 1;
  double rotation_rad = 0;
  bool skybox = true;
  bool cast_shadows = true;
  /// Lights that take the place of the map, in the raster engine. Null for none.
  std::shared_ptr<const std::vector<SkySource>> constellation;
  double ground_height = 0;
  double ground_radius = 0;
  std::shared_ptr<const Part> ground;  ///< What shows in place of the sky box, if anything.

  /// Whether the map's lesser sources cast shadows, at a quality that has penumbrae.
  bool has_sources() const {
    return map && !map->sources.empty() && cast_shadows && !constellation;
  }
};

enum class EngineKind { kRaster, kPath };
enum class Quality { kStandard, kFast, kHigh };
enum class ToneMap { kNeutral, kFilmic, kAces, kNone, kDirect };
enum class Shading : uint8_t { kPbr, kPhong, kGouraud, kFlat, kWireframe };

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
  Shading shading = Shading::kPbr;
  shading::vec3 white_gains{1};
  std::optional<bool> ambient_occlusion;
  std::optional<bool> reflections;

  bool occludes() const {
    return ambient_occlusion.value_or(quality == Quality::kHigh && shading == Shading::kPbr);
  }
  bool reflects() const {
    return shading == Shading::kPbr && reflections.value_or(quality == Quality::kHigh);
  }

  /// All of the exposure but what metering the frame would add.
  double known_exposure() const { return exposure * metered.value_or(1); }
};

/// Anything with a name and a pose. `a_from_b` maps b coordinates to a, here and everywhere.
struct Node {
  std::variant<Object, Light, Camera> thing;
  std::string parent;  ///< Empty for the world.
  Eigen::Isometry3d parent_from_node = Eigen::Isometry3d::Identity();
  std::string mount;  ///< The node of the parent's model that it hangs on, if any.
};

}  // namespace farlight
