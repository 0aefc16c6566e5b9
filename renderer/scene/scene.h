#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "renderer/scene/description.h"
#include "renderer/scene/snapshot.h"
#include "renderer/scene/stance.h"

namespace farlight {

/// A scene that changes by whole edits. An edit costs in proportion to what it touches.
/// Not thread-safe.
class Scene {
 public:
  class Edit;

  uint64_t version() const { return version_; }

  std::shared_ptr<const Snapshot> TakeSnapshot();

 private:
  struct Entry {
    Node node;
    uint64_t restless_until = 0;   // A version.
    uint32_t index = 0;            // In `flat_`, while there is one.
    std::optional<Stance> stance;  // With `parts`, kept until the object or its moment changes.
    std::vector<Part> parts;
  };
  struct FlatNode {
    const Entry* entry = nullptr;  // Null for a place inside a model, which is at `mount`.
    std::optional<uint32_t> parent;
    Eigen::Isometry3d mount;
  };

  void Flatten();
  uint32_t Place(Entry& entry, Contents& contents);
  uint32_t AddMount(std::string name, std::optional<uint32_t> parent,
                    const Eigen::Isometry3d& mount, Contents& contents);
  void AddGround(Contents& contents);
  const Stance& StanceOf(Entry& entry) const;
  void AddObject(const std::string& name, Entry& entry, Contents& contents);

  std::map<std::string, Entry> entries_;
  std::set<std::pair<std::string, std::string>> children_;  // (parent, child).
  std::set<std::string> cameras_;
  std::set<std::string> animated_;
  double time_ = 0;
  std::optional<Environment> environment_;
  Settings settings_;
  uint64_t version_ = 0;

  std::shared_ptr<const Contents> contents_;    // Null after any edit to more than poses.
  std::vector<FlatNode> flat_;                  // Parents first. Valid with `contents_`.
  std::shared_ptr<const Snapshot> snapshot_;    // Null after any edit.
  std::shared_ptr<const Attachment> ray_work_;  // Null after any edit that changes something.
};

/// Changes held apart from a scene until Commit. Queries see the scene as it would be after them.
/// Every method throws Error on a bad name. OBJECT/NODE names a node of an object's model, where
/// it is moved, is a parent or is a camera.
class Scene::Edit {
 public:
  explicit Edit(Scene& scene) : scene_(scene), time_(scene.time_) {}

  void Add(const std::string& name, Node node);
  void Remove(const std::string& name);
  Node& Change(const std::string& name);
  void Move(const std::string& name, const Eigen::Isometry3d& parent_from_node);
  void SetEnvironment(std::optional<Environment> environment);
  void SetSettings(const Settings& settings) { settings_ = settings; }
  void SetTime(double time) { time_ = time; }

  bool Has(const std::string& name) const { return Find(name) != nullptr; }
  /// A copy of the node.
  Node Get(const std::string& name) const;
  const std::optional<Environment>& environment() const;
  const Settings& settings() const { return settings_ ? *settings_ : scene_.settings_; }
  std::vector<std::string> CameraNames() const;
  /// One of the scene's, or of a model's.
  Node GetCamera(const std::string& name) const;
  /// `node` need not be in the scene, but its ancestors must.
  Eigen::Isometry3d WorldFrom(Node node) const;
  /// The objects whose models are animated or have a node among `names`.
  std::set<std::string> ObjectsThatMoveInside(const std::vector<std::string>& names) const;

  /// Throws unless every parent exists, is no light and leads to the world.
  void Validate();
  /// Makes the next version, unless the edit changes nothing. @pre Validate has passed.
  void Commit();

 private:
  const Node* Find(const std::string& name) const;
  const Node& Existing(const std::string& name) const;
  const Eigen::Isometry3d& PoseOf(const std::string& name, const Node& node) const;
  /// The object's name and the node's, unless the scene itself has something of this name.
  std::optional<std::pair<std::string, std::string>> SplitPath(const std::string& path) const;
  void ResolveParent(Node& node) const;
  void CommitNode(const std::string& name, std::optional<Node> node);

  Scene& scene_;
  double time_;
  std::map<std::string, std::optional<Node>> nodes_;  // Empty for one that is removed.
  std::map<std::string, Eigen::Isometry3d> poses_;    // Of nodes that are not in `nodes_`.
  std::optional<std::optional<Environment>> environment_;
  std::optional<Settings> settings_;
};

}  // namespace farlight
