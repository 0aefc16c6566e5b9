#pragma once

#include <Eigen/Geometry>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "renderer/scene/description.h"

namespace farlight {

/// One part of one visible object, with its final material.
struct Surface {
  std::shared_ptr<const Mesh> mesh;
  Material material;
  Eigen::Affine3d node_from_mesh;
  uint32_t node = 0;  ///< Index into Snapshot::nodes.
  uint32_t label = 0;
  uint32_t instance = 0;  ///< 1 + the index of its object in Contents::objects.
  bool sensed = true;     ///< False if depth and labels see through it.
  bool casts_shadows = true;
  bool receives_shadows = true;
  bool lamp = false;    ///< It only shows a light to the camera, and belongs to no object.
  bool ground = false;  ///< That light is the environment.
  bool catcher = false;

  /// Whether it stops every ray.
  bool plain() const { return material.plain() && casts_shadows; }

  /// Whether it bends and absorbs light, where other glass is a sheet.
  bool solid_glass() const {
    return material.glass() && material.thin == 0 && mesh->closed && mesh->bounds.volume() > 0;
  }
};

/// An object that has surfaces.
struct ShownObject {
  uint32_t first_surface = 0;
  uint32_t surface_count = 0;
};

/// How a node hangs in the scene. A parent comes before its children.
struct NodeLink {
  std::string name;
  std::optional<uint32_t> parent;
};

struct Lamp {
  Light light;
  uint32_t node = 0;
};

/// All of a scene that poses do not change, in order of name. Snapshots that differ only in poses
/// share one, so an engine can key its own preparation on it.
struct Contents {
  std::vector<Surface> surfaces;
  std::vector<ShownObject> objects;
  uint64_t triangles = 0;  ///< Of all the surfaces, unsimplified.
  std::vector<Lamp> lamps;
  std::vector<NodeLink> links;  ///< As Snapshot::nodes.
  bool has_catchers = false;
  Attachment glowing_meshes;
};

struct NodeState {
  Eigen::Isometry3d world_from_node;
  /// Moved lately, so it will probably move again. It may steer caching but never a pixel.
  bool restless = false;
};

/// One version of a scene. Immutable, so any thread may read it while the scene moves on.
struct Snapshot {
  uint64_t scene = 0;  ///< The same for all versions of a scene. It too may steer only caching.
  uint64_t version = 0;
  std::shared_ptr<const Contents> contents;
  std::vector<NodeState> nodes;
  std::optional<Environment> environment;
  /// Shared by versions in a row between which nothing has changed or moved.
  std::shared_ptr<const Attachment> ray_work;

  bool needs_headlamp() const { return contents->lamps.empty() && !environment; }

  /// The same nodes with other things on them.
  std::shared_ptr<Snapshot> With(Contents others, std::optional<Environment> sky) const {
    return std::make_shared<Snapshot>(Snapshot{scene, version,
                                               std::make_shared<Contents>(std::move(others)), nodes,
                                               std::move(sky), std::make_shared<Attachment>()});
  }

  Eigen::Affine3d WorldFromMesh(const Surface& surface) const {
    return nodes[surface.node].world_from_node * surface.node_from_mesh;
  }
};

}  // namespace farlight
