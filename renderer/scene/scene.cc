#include "renderer/scene/scene.h"

namespace farlight {
namespace {

constexpr uint32_t kUnplaced = ~0U;

void MakeCatcher(const Object& object, Surface& surface) {
  surface.catcher = surface.sensed = true;
  surface.material = {{.base_color = {kCatcherGrey, kCatcherGrey, kCatcherGrey},
                       .roughness = surface.material.roughness,
                       .specular = object.material.specular.value_or(0)}};
  if (!surface.mesh->has_colors) return;
  const auto blank = std::make_shared<Mesh>(*surface.mesh);
  blank->has_colors = false;
  surface.mesh = blank;
}

// For the camera alone.
Surface Glimpse(const Part& part, uint32_t node) {
  return {.mesh = part.mesh,
          .material = part.material,
          .node_from_mesh = part.model_from_mesh,
          .node = node,
          .sensed = false,
          .casts_shadows = false,
          .lamp = true};
}

void AddSurfaces(const Object& object, const std::vector<Part>& parts, uint32_t node,
                 Contents& contents) {
  if (parts.empty()) return;
  contents.objects.push_back(
      {static_cast<uint32_t>(contents.surfaces.size()), static_cast<uint32_t>(parts.size())});
  for (const Part& part : parts) {
    contents.triangles += part.mesh->triangles();
    const Material material = Overridden(part.material, object.material, object.model->solid);
    contents.surfaces.push_back({part.mesh, material,
                                 Eigen::Scaling(object.scale) * part.model_from_mesh, node,
                                 object.label, static_cast<uint32_t>(contents.objects.size()),
                                 !(object.see_through && material.transparent()),
                                 object.cast_shadows, object.receive_shadows});
    if (object.shadow_catcher) MakeCatcher(object, contents.surfaces.back());
  }
  contents.has_catchers |= object.shadow_catcher;
}

void AddLight(const Light& light, uint32_t node, Contents& contents) {
  contents.lamps.push_back({light, node});
  if (!light.body) return;
  for (const Part& part : light.body->parts) {
    contents.triangles += part.mesh->triangles();
    contents.surfaces.push_back(Glimpse(part, node));
  }
}

// Whether the model's parts can be drawn as they are.
bool AtRest(const Object& object) {
  const Model& model = *object.model;
  return object.posing.nodes.empty() && object.posing.variant.empty() &&
         !IsAnimated(model, object.posing) &&
         std::ranges::none_of(model.parts,
                              [](const Part& part) { return part.deformer != nullptr; });
}

}  // namespace

const Stance& Scene::StanceOf(Entry& entry) const {
  if (entry.stance) return *entry.stance;
  const auto& object = std::get<Object>(entry.node.thing);
  entry.parts.clear();
  return entry.stance.emplace(*object.model, object.posing, time_);
}

uint32_t Scene::AddMount(std::string name, std::optional<uint32_t> parent,
                         const Eigen::Isometry3d& mount, Contents& contents) {
  flat_.push_back({nullptr, parent, mount});
  contents.links.push_back({std::move(name), parent});
  return flat_.size() - 1;
}

uint32_t Scene::Place(Entry& entry, Contents& contents) {
  std::vector<Entry*> chain;
  Entry* above = &entry;
  while (above != nullptr && above->index == kUnplaced) {
    chain.push_back(above);
    above = above->node.parent.empty() ? nullptr : &entries_.at(above->node.parent);
  }
  for (; !chain.empty(); chain.pop_back()) {
    const Node& node = chain.back()->node;
    std::optional<uint32_t> parent;
    if (above != nullptr) parent = above->index;
    if (above != nullptr && !node.mount.empty()) {
      const auto& object = std::get<Object>(above->node.thing);
      const uint32_t inner = object.model->rig.Find(node.mount).value_or(0);
      parent = AddMount(node.parent + "/" + node.mount, above->index,
                        StanceOf(*above).MountOf(inner, object.scale), contents);
    }
    chain.back()->index = flat_.size();
    flat_.push_back({chain.back(), parent});
    contents.links.push_back({"", parent});
    above = chain.back();
  }
  return entry.index;
}

void Scene::AddObject(const std::string& name, Entry& entry, Contents& contents) {
  const auto& object = std::get<Object>(entry.node.thing);
  if (!object.model || !object.visible) return;
  if (AtRest(object)) {
    AddSurfaces(object, object.model->parts, entry.index, contents);
  } else {
    const Stance& stance = StanceOf(entry);
    if (entry.parts.empty()) entry.parts = stance.Parts();
    AddSurfaces(object, entry.parts, entry.index, contents);
  }
  if (!object.own_lights) return;
  for (const RigLight& own : object.model->rig.lights) {
    const Eigen::Isometry3d mount =
        StanceOf(entry).MountOf(own.node, object.scale) * MountFromEye();
    contents.lamps.push_back(
        {own.light, AddMount(name + "/" + object.model->rig.nodes[own.node].name, entry.index,
                             mount, contents)});
  }
}

void Scene::AddGround(Contents& contents) {
  if (!environment_ || !environment_->ground) return;
  const uint32_t node = AddMount("", std::nullopt, Eigen::Isometry3d::Identity(), contents);
  contents.surfaces.emplace_back(Glimpse(*environment_->ground, node)).ground = true;
}

void Scene::Flatten() {
  auto contents = std::make_shared<Contents>();
  flat_.clear();
  for (auto& [name, entry] : entries_) entry.index = kUnplaced;
  for (auto& [name, entry] : entries_) {
    const uint32_t index = Place(entry, *contents);
    contents->links[index].name = name;
    if (std::holds_alternative<Object>(entry.node.thing)) AddObject(name, entry, *contents);
    if (const auto* light = std::get_if<Light>(&entry.node.thing))
      AddLight(*light, index, *contents);
  }
  AddGround(*contents);
  contents_ = std::move(contents);
}

std::shared_ptr<const Snapshot> Scene::TakeSnapshot() {
  if (snapshot_) return snapshot_;
  if (!contents_) Flatten();
  if (!ray_work_) ray_work_ = std::make_shared<Attachment>();
  auto snapshot = std::make_shared<Snapshot>(Snapshot{
      reinterpret_cast<uintptr_t>(this), version_, contents_, {}, environment_, ray_work_});
  snapshot->nodes.reserve(flat_.size());
  for (const auto& [entry, parent, mount] : flat_) {
    NodeState state{mount};
    if (entry != nullptr) state = {entry->node.parent_from_node, version_ < entry->restless_until};
    if (parent) {
      state.world_from_node = snapshot->nodes[*parent].world_from_node * state.world_from_node;
      state.restless |= snapshot->nodes[*parent].restless;
    }
    snapshot->nodes.push_back(state);
  }
  snapshot_ = std::move(snapshot);
  return snapshot_;
}

}  // namespace farlight
