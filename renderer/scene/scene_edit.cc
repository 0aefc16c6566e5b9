#include <algorithm>

#include "renderer/core/error.h"
#include "renderer/core/flag_limits.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/scene/scene.h"

namespace farlight {
namespace {

// For how many versions after a move a node is expected to move again.
constexpr uint64_t kRestlessVersions = 60;

bool IsCamera(const Node& node) { return std::holds_alternative<Camera>(node.thing); }

const Model* ModelOf(const Node& node) {
  const auto* object = std::get_if<Object>(&node.thing);
  return object == nullptr ? nullptr : object->model.get();
}

const Posing& PosingOf(const Node& node) { return std::get<Object>(node.thing).posing; }

uint32_t InnerNode(const std::string& object, const Node& node, const std::string& name) {
  const Model* model = ModelOf(node);
  if (const auto found = model != nullptr ? model->rig.Find(name) : std::nullopt) return *found;
  std::vector<std::string> names;
  for (size_t i = 0; model != nullptr && i < model->rig.nodes.size(); ++i)
    names.push_back(model->rig.nodes[i].name);
  Reject("{} has no node named {}{}", Quoted(object), Quoted(name), Suggestion(name, names));
}

}  // namespace

const Node* Scene::Edit::Find(const std::string& name) const {
  if (const auto staged = nodes_.find(name); staged != nodes_.end()) {
    const std::optional<Node>& node = staged->second;
    return node ? &*node : nullptr;
  }
  const auto entry = scene_.entries_.find(name);
  return entry == scene_.entries_.end() ? nullptr : &entry->second.node;
}

const Node& Scene::Edit::Existing(const std::string& name) const {
  if (const Node* node = Find(name)) return *node;
  std::vector<std::string> names;
  for (const auto& [known, node] : nodes_) {
    if (node) names.push_back(known);
  }
  for (const auto& [known, entry] : scene_.entries_) {
    if (!nodes_.contains(known)) names.push_back(known);
  }
  Reject("nothing in the scene is named {}{}", Quoted(name), Suggestion(name, names));
}

const Eigen::Isometry3d& Scene::Edit::PoseOf(const std::string& name, const Node& node) const {
  const auto moved = poses_.find(name);
  return moved == poses_.end() ? node.parent_from_node : moved->second;
}

std::optional<std::pair<std::string, std::string>> Scene::Edit::SplitPath(
    const std::string& path) const {
  if (Find(path) != nullptr) return std::nullopt;
  for (size_t at = std::min(path.size(), limits::kNameBytes + 1); at-- > 0;) {
    const Node* node = path[at] == '/' ? Find(path.substr(0, at)) : nullptr;
    if (node != nullptr && ModelOf(*node) != nullptr)
      return std::pair(path.substr(0, at), path.substr(at + 1));
  }
  return std::nullopt;
}

void Scene::Edit::ResolveParent(Node& node) const {
  if (const auto path = node.mount.empty() ? SplitPath(node.parent) : std::nullopt) {
    InnerNode(path->first, Existing(path->first), path->second);
    std::tie(node.parent, node.mount) = *path;
  }
}

Node Scene::Edit::GetCamera(const std::string& name) const {
  if (const Node* node = Find(name); node != nullptr && IsCamera(*node)) return Get(name);
  std::vector<std::string> names = CameraNames();
  if (const auto path = SplitPath(name)) {
    const Rig& rig = ModelOf(Existing(path->first))->rig;
    for (const auto& [node, camera] : rig.cameras) {
      if (rig.nodes[node].name == path->second)
        return {camera, path->first, MountFromEye(), path->second};
      names.push_back(path->first + "/" + rig.nodes[node].name);
    }
  }
  Reject("the scene has no camera named {}{}", Quoted(name), Suggestion(name, names));
}

std::set<std::string> Scene::Edit::ObjectsThatMoveInside(
    const std::vector<std::string>& names) const {
  std::set<std::string> objects = scene_.animated_;
  for (const auto& [name, node] : nodes_) {
    objects.erase(name);
    if (node && ModelOf(*node) != nullptr && IsAnimated(*ModelOf(*node), PosingOf(*node)))
      objects.insert(name);
  }
  for (const std::string& name : names) {
    if (const auto path = SplitPath(name)) objects.insert(path->first);
  }
  return objects;
}

Node Scene::Edit::Get(const std::string& name) const {
  Node node = Existing(name);
  node.parent_from_node = PoseOf(name, node);
  return node;
}

void Scene::Edit::Add(const std::string& name, Node node) {
  if (name.empty()) Reject("a name is required");
  if (name.size() > limits::kNameBytes) {
    Reject("the name has {} bytes; the limit is {}", name.size(), limits::kNameBytes);
  }
  if (Find(name) != nullptr) Reject("{} is already the name of something else", Quoted(name));
  nodes_[name] = std::move(node);
}

void Scene::Edit::Remove(const std::string& name) {
  Existing(name);
  poses_.erase(name);
  nodes_[name].reset();
}

Node& Scene::Edit::Change(const std::string& name) {
  if (const auto staged = nodes_.find(name); staged != nodes_.end()) {
    if (std::optional<Node>& node = staged->second) return *node;
  }
  Node node = Get(name);
  poses_.erase(name);
  return nodes_[name].emplace(std::move(node));
}

void Scene::Edit::Move(const std::string& name, const Eigen::Isometry3d& parent_from_node) {
  if (const auto path = SplitPath(name)) {
    const uint32_t inner = InnerNode(path->first, Existing(path->first), path->second);
    std::get<Object>(Change(path->first).thing).posing.nodes[inner] = parent_from_node;
  } else if (nodes_.contains(name)) {
    Change(name).parent_from_node = parent_from_node;
  } else {
    Existing(name);
    poses_[name] = parent_from_node;
  }
}

void Scene::Edit::SetEnvironment(std::optional<Environment> environment) {
  environment_.emplace(std::move(environment));
}

const std::optional<Environment>& Scene::Edit::environment() const {
  return environment_ ? *environment_ : scene_.environment_;
}

std::vector<std::string> Scene::Edit::CameraNames() const {
  std::set<std::string> names = scene_.cameras_;
  for (const auto& [name, node] : nodes_) {
    names.erase(name);
    if (node && IsCamera(*node)) names.insert(name);
  }
  return {names.begin(), names.end()};
}

Eigen::Isometry3d Scene::Edit::WorldFrom(Node node) const {
  ResolveParent(node);
  std::vector<Eigen::Isometry3d> chain{node.parent_from_node};
  size_t depth = 0;
  for (const Node* child = &node; !child->parent.empty();) {
    if (++depth > limits::node_depth.value) {
      Reject("its parents form a loop, or a chain of more than {} ({})", limits::node_depth.value,
             limits::node_depth.flag);
    }
    const Node& parent = Existing(child->parent);
    if (std::holds_alternative<Light>(parent.thing)) {
      Reject("{} is a light; a parent must be an object or a camera", Quoted(child->parent));
    }
    if (!child->mount.empty()) {
      const uint32_t inner = InnerNode(child->parent, parent, child->mount);
      const auto& object = std::get<Object>(parent.thing);
      chain.push_back(Stance(*object.model, object.posing, time_).MountOf(inner, object.scale));
    }
    chain.push_back(PoseOf(child->parent, parent));
    child = &parent;
  }
  // From the world down, as a snapshot does it, so that the two agree to the last bit.
  Eigen::Isometry3d world_from_node = chain.back();
  for (chain.pop_back(); !chain.empty(); chain.pop_back()) {
    world_from_node = world_from_node * chain.back();
  }
  return world_from_node;
}

void Scene::Edit::Validate() {
  for (auto& staged : nodes_) {
    if (std::optional<Node>& node = staged.second; node && !node->parent.empty())
      At("the parent of " + Quoted(staged.first), [&] { ResolveParent(*node); });
  }
  for (const auto& staged : nodes_) {
    const std::string& name = staged.first;
    const std::optional<Node>& node = staged.second;
    if (node && !node->parent.empty()) {
      At("the parent of " + Quoted(name), [&] { WorldFrom(*node); });
    }
    for (auto link = scene_.children_.lower_bound({name, ""});
         link != scene_.children_.end() && link->first == name; ++link) {
      if (nodes_.contains(link->second)) continue;
      if (!node || std::holds_alternative<Light>(node->thing)) {
        Reject(
            "cannot remove {}: it is the parent of {}; remove that too or give it another parent",
            Quoted(name), Quoted(link->second));
      }
      if (const std::string& mount = Existing(link->second).mount; !mount.empty())
        At("the parent of " + Quoted(link->second), [&] { InnerNode(name, *node, mount); });
    }
  }
}

void Scene::Edit::CommitNode(const std::string& name, std::optional<Node> node) {
  if (const auto old = scene_.entries_.find(name); old != scene_.entries_.end()) {
    scene_.children_.erase({old->second.node.parent, name});
    scene_.cameras_.erase(name);
    scene_.animated_.erase(name);
    old->second.stance.reset();
    old->second.parts.clear();
    if (node && (ModelOf(*node) != ModelOf(old->second.node) ||
                 (ModelOf(*node) != nullptr && !PosingOf(*node).nodes.empty())))
      old->second.restless_until = scene_.version_ + kRestlessVersions;
    if (!node) scene_.entries_.erase(old);
  }
  if (!node) return;
  if (!node->parent.empty()) scene_.children_.emplace(node->parent, name);
  if (IsCamera(*node)) scene_.cameras_.insert(name);
  if (ModelOf(*node) != nullptr && IsAnimated(*ModelOf(*node), PosingOf(*node)))
    scene_.animated_.insert(name);
  scene_.entries_[name].node = std::move(*node);
}

void Scene::Edit::Commit() {
  const bool plays = std::exchange(scene_.time_, time_) != time_ && !scene_.animated_.empty();
  const bool empty = !plays && nodes_.empty() && poses_.empty() && !environment_ && !settings_;
  if (empty && scene_.version_ > 0) return;
  ++scene_.version_;
  scene_.snapshot_.reset();
  const auto grounded = [](const std::optional<Environment>& sky) { return sky && sky->ground; };
  if (plays || !nodes_.empty() ||
      (environment_ && (grounded(*environment_) || grounded(scene_.environment_))))
    scene_.contents_.reset();
  if (plays || !nodes_.empty() || environment_) scene_.ray_work_.reset();
  for (auto name = scene_.animated_.begin(); plays && name != scene_.animated_.end(); ++name) {
    Entry& entry = scene_.entries_.at(*name);
    entry.stance.reset();
    entry.restless_until = scene_.version_ + kRestlessVersions;
  }
  // What comes as other things go is likely to go soon too.
  const bool passing = std::ranges::any_of(nodes_, [](const auto& each) { return !each.second; });
  for (auto& [name, node] : nodes_) {
    if (passing && node && !scene_.entries_.contains(name))
      scene_.entries_[name].restless_until = scene_.version_ + kRestlessVersions;
    CommitNode(name, std::move(node));
  }
  for (const auto& [name, pose] : poses_) {
    Entry& entry = scene_.entries_.at(name);
    if (entry.node.parent_from_node.matrix() == pose.matrix()) continue;
    entry.node.parent_from_node = pose;
    scene_.ray_work_.reset();
    entry.restless_until = scene_.version_ + kRestlessVersions;
  }
  if (environment_) scene_.environment_ = std::move(*environment_);
  if (settings_) scene_.settings_ = *settings_;
  nodes_.clear();
  poses_.clear();
  environment_.reset();
  settings_.reset();
}

}  // namespace farlight
