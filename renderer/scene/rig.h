// What moves inside a model, as glTF has it.
#pragma once

#include <Eigen/Geometry>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "renderer/scene/camera.h"
#include "renderer/scene/light.h"
#include "renderer/scene/mesh.h"

namespace farlight {

struct RigNode {
  std::string name;  ///< Unique.
  int32_t parent = -1;
  Eigen::Affine3d parent_from_node = Eigen::Affine3d::Identity();
  /// The same in parts, for when some of them are replaced.
  Eigen::Quaterniond rotation = Eigen::Quaterniond::Identity();
  Eigen::Vector3d scale = Eigen::Vector3d::Ones();
  std::vector<float> weights;  ///< Of its mesh's morph targets.
};

struct Joint {
  uint32_t node = 0;
  Eigen::Affine3d node_from_mesh = Eigen::Affine3d::Identity();
};

struct Channel {
  enum Path : uint32_t { kTranslation, kRotation, kScale, kWeights };
  enum Curve : uint32_t { kLinear, kStep, kCubic };

  uint32_t node = 0;
  Path path = kTranslation;
  Curve curve = kLinear;
  std::vector<float> times;   ///< At least one, in rising order.
  std::vector<float> values;  ///< For each time; a cubic has a slope before and after.
};

struct Animation {
  std::string name;
  double duration = 0;
  /// It plays by default, as it moves nothing that an earlier one of those does.
  bool automatic = false;
  std::vector<Channel> channels;
};

/// Each of these looks along its node's -z.
struct RigLight {
  uint32_t node = 0;
  Light light;
};
struct RigCamera {
  uint32_t node = 0;
  Camera camera;
};

struct Rig {
  Eigen::Affine3d model_from_root = Eigen::Affine3d::Identity();
  std::vector<RigNode> nodes;     ///< Parents first.
  std::vector<uint32_t> by_name;  ///< The nodes, sorted.
  std::vector<std::vector<Joint>> skins;
  std::vector<Animation> animations;
  std::vector<RigLight> lights;
  std::vector<RigCamera> cameras;

  std::optional<uint32_t> Find(std::string_view name) const;
};

/// How the vertices of one mesh follow a skin and morph targets.
struct Deformer {
  struct Influence {
    uint32_t joint = 0;
    float weight = 0;
  };
  struct Shift {
    Position position{};
    std::array<float, 3> normal{};
    std::array<float, 3> tangent{};
  };

  std::vector<Influence> influences;  ///< Equally many for each vertex; they add up to 1.
  std::vector<Shift> shifts;          ///< For each target, one for each vertex.
  bool flat = false;                  ///< Each face has its own vertices, and its own normal.
};

/// What an object asks of its model.
struct Posing {
  std::optional<std::string> animation;  ///< Empty for none; absent for the automatic ones.
  bool loop = true;
  std::string variant;
  std::map<uint32_t, Eigen::Isometry3d> nodes;  ///< They replace translation and rotation.
};

}  // namespace farlight
