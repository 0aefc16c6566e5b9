#include "renderer/scene/scene.h"

#include "renderer/core/error.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"

namespace farlight {
namespace {

// For how many versions after a move a node is expected to move again.
constexpr uint64_t kRestlessVersions = 60;
constexpr uint32_t kUnplaced = ~0U;

bool IsCamera(const Node& node) { return std::holds_alternative<Camera>(node.thing); }

const Model* ModelOf(const Node& node) {
  const auto* object = std::get_if<Object>(&node.thing);
  return object == nullptr ? nullptr : object->model.get();
}

void AddSurfaces(const Object& object, uint32_t node, Contents& contents) {
  if (!object.model || object.model->parts.empty() || !object.visible) return;
  contents.objects.push_back({static_cast<uint32_t>(contents.surfaces.size()),
                              static_cast<uint32_t>(object.model->parts.size())});
  for (const Part& part : object.model->parts) {
    contents.triangles += part.mesh->triangles();
    const Material material = Overridden(part.material, object.material, object.model->solid);
    contents.surfaces.push_back({part.mesh, material,
                                 Eigen::Scaling(object.scale) * part.model_from_mesh, node,
                                 object.label, static_cast<uint32_t>(contents.objects.size()),
                                 !(object.see_through && material.transparent())});
  }
}

}  // namespace

uint32_t Scene::Place(Entry& entry) {
  std::vector<Entry*> chain;
  Entry* above = &entry;
  while (above != nullptr && above->index == kUnplaced) {
    chain.push_back(above);
    above = above->node.parent.empty() ? nullptr : &entries_.at(above->node.parent);
  }
  for (; !chain.empty(); chain.pop_back()) {
    chain.back()->index = flat_.size();
    flat_.push_back({chain.back(), above != nullptr ? std::optional(above->index) : std::nullopt});
    above = chain.back();
  }
  return entry.index;
}

void Scene::Flatten() {
  auto contents = std::make_shared<Contents>();
  flat_.clear();
  contents->links.resize(entries_.size());
  for (auto& [name, entry] : entries_) entry.index = kUnplaced;
  for (auto& [name, entry] : entries_) {
    const uint32_t index = Place(entry);
    contents->links[index] = {name, flat_[index].parent};
    if (const auto* object = std::get_if<Object>(&entry.node.thing)) {
      AddSurfaces(*object, index, *contents);
    } else if (const auto* light = std::get_if<Light>(&entry.node.thing)) {
      contents->lamps.push_back({*light, index});
    }
  }
  contents_ = std::move(contents);
}

std::shared_ptr<const Snapshot> Scene::TakeSnapshot() {
  if (snapshot_) return snapshot_;
  if (!contents_) Flatten();
  if (!ray_work_) ray_work_ = std::make_shared<Attachment>();
  auto snapshot = std::make_shared<Snapshot>(Snapshot{
      reinterpret_cast<uintptr_t>(this), version_, contents_, {}, environment_, ray_work_});
  snapshot->nodes.reserve(flat_.size());
  for (const auto& [entry, parent] : flat_) {
    NodeState state{entry->node.parent_from_node, version_ < entry->restless_until};
    if (parent) {
      state.world_from_node = snapshot->nodes[*parent].world_from_node * state.world_from_node;
      state.restless |= snapshot->nodes[*parent].restless;
    }
    snapshot->nodes.push_back(state);
  }
  snapshot_ = std::move(snapshot);
  return snapshot_;
}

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
  Node node = Get(name);
  poses_.erase(name);
  return nodes_[name].emplace(std::move(node));
}

void Scene::Edit::Move(const std::string& name, const Eigen::Isometry3d& parent_from_node) {
  if (nodes_.contains(name)) {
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

Eigen::Isometry3d Scene::Edit::WorldFrom(const Node& node) const {
  std::vector<const Eigen::Isometry3d*> chain{&node.parent_from_node};
  for (const std::string* name = &node.parent; !name->empty();) {
    if (chain.size() > limits::kParentDepth) {
      Reject("its parents form a loop, or a chain of more than {}", limits::kParentDepth);
    }
    const Node& parent = Existing(*name);
    if (std::holds_alternative<Light>(parent.thing)) {
      Reject("{} is a light; a parent must be an object or a camera", Quoted(*name));
    }
    chain.push_back(&PoseOf(*name, parent));
    name = &parent.parent;
  }
  // From the world down, as a snapshot does it, so that the two agree to the last bit.
  Eigen::Isometry3d world_from_node = *chain.back();
  for (chain.pop_back(); !chain.empty(); chain.pop_back()) {
    world_from_node = world_from_node * *chain.back();
  }
  return world_from_node;
}

void Scene::Edit::Validate() const {
  for (const auto& staged : nodes_) {
    const std::string& name = staged.first;
    const std::optional<Node>& node = staged.second;
    if (node && !node->parent.empty()) {
      At("the parent of " + Quoted(name), [&] { WorldFrom(*node); });
    }
    if (node && !std::holds_alternative<Light>(node->thing)) continue;
    for (auto link = scene_.children_.lower_bound({name, ""});
         link != scene_.children_.end() && link->first == name; ++link) {
      if (nodes_.contains(link->second)) continue;
      Reject("cannot remove {}: it is the parent of {}; remove that too or give it another parent",
             Quoted(name), Quoted(link->second));
    }
  }
}

void Scene::Edit::CommitNode(const std::string& name, std::optional<Node> node) {
  if (const auto old = scene_.entries_.find(name); old != scene_.entries_.end()) {
    scene_.children_.erase({old->second.node.parent, name});
    scene_.cameras_.erase(name);
    if (node && ModelOf(*node) != ModelOf(old->second.node))
      old->second.restless_until = scene_.version_ + kRestlessVersions;
    if (!node) scene_.entries_.erase(old);
  }
  if (!node) return;
  if (!node->parent.empty()) scene_.children_.emplace(node->parent, name);
  if (IsCamera(*node)) scene_.cameras_.insert(name);
  scene_.entries_[name].node = std::move(*node);
}

void Scene::Edit::Commit() {
  const bool empty = nodes_.empty() && poses_.empty() && !environment_ && !settings_;
  if (empty && scene_.version_ > 0) return;
  ++scene_.version_;
  scene_.snapshot_.reset();
  if (!nodes_.empty()) scene_.contents_.reset();
  if (!nodes_.empty() || environment_) scene_.ray_work_.reset();
  for (auto& [name, node] : nodes_) CommitNode(name, std::move(node));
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
