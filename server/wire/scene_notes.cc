#include "server/wire/scene_notes.h"

#include <set>

#include "server/wire/camera.h"
#include "server/wire/pose.h"

namespace farlight::wire {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

struct Notes {
  std::map<std::string, v1::Object> objects;
  std::map<std::string, v1::Light> lights;
  std::map<std::string, v1::Camera> cameras;
  v1::Scene rest;
  KeptFiles assets;
  size_t assets_in_use = 0;  // When they were last counted.
};

// Each field that is given replaces the old one whole.
void Replace(const Message& given, Message& old) {
  std::vector<const FieldDescriptor*> fields;
  given.GetReflection()->ListFields(given, &fields);
  for (const FieldDescriptor* field : fields) old.GetReflection()->ClearField(&old, field);
  old.MergeFrom(given);
}

void Change(v1::Object given, v1::Object& old) {
  if (given.geometry_case() != v1::Object::GEOMETRY_NOT_SET) {
    old.clear_animation();
    old.clear_loop();
    old.clear_variant();
  }
  if (given.has_material()) Replace(given.material(), *old.mutable_material());
  given.clear_material();
  Replace(given, old);
}

void Change(const v1::Light& given, v1::Light& old) {
  if (given.has_temperature_k()) old.clear_color();
  if (!given.color().empty()) old.clear_temperature_k();
  Replace(given, old);
}

void Change(const v1::Camera& given, v1::Camera& old) { Replace(given, old); }

void Change(const v1::Environment& given, v1::Environment& old) {
  const bool source = given.has_map() || given.studio() || !given.color().empty();
  if (source) {
    old.clear_map();
    old.clear_studio();
    old.clear_color();
    old.clear_layout();
    old.clear_constellation();
  }
  if (source || given.has_constellation()) old.clear_placement();
  Replace(given, old);
}

void Merge(const v1::Scene& scene, Notes& notes) {
  for (const auto& object : scene.objects()) Change(object, notes.objects[object.name()]);
  for (const auto& light : scene.lights()) Change(light, notes.lights[light.name()]);
  for (const auto& camera : scene.cameras()) Change(camera, notes.cameras[camera.name()]);
  if (scene.has_environment()) Change(scene.environment(), *notes.rest.mutable_environment());
  if (scene.has_settings()) Replace(scene.settings(), *notes.rest.mutable_settings());
}

v1::Scene Assemble(const Notes& notes, const std::optional<std::string>& only_object) {
  v1::Scene scene = notes.rest;
  for (const auto& [name, object] : notes.objects) {
    if (!only_object || name == *only_object) *scene.add_objects() = object;
  }
  for (const auto& [name, light] : notes.lights) *scene.add_lights() = light;
  for (const auto& [name, camera] : notes.cameras) *scene.add_cameras() = camera;
  return scene;
}

// Each asset has a folder of its own: assets/DIGEST.
KeptFiles UsedBy(const v1::Scene& scene, KeptFiles assets) {
  const auto folder = [](const std::string& path) {
    return path.substr(0, path.find('/', path.find('/') + 1));
  };
  AssetRequests requests;
  ListAssets(scene, "", "", requests);
  std::set<std::string> used;
  for (const auto& request : requests) used.insert(folder(request.first.second));
  std::erase_if(assets, [&](const auto& asset) { return !used.contains(folder(asset.first)); });
  return assets;
}

void Amend(const v1::Edit& edit, const KeptFiles& assets, Notes& notes) {
  for (const std::string& name : edit.remove()) {
    notes.objects.erase(name);
    notes.lights.erase(name);
    notes.cameras.erase(name);
  }
  if (edit.remove_environment() || edit.add().has_environment()) notes.rest.clear_environment();
  if (edit.add().has_settings()) notes.rest.clear_settings();
  Merge(edit.add(), notes);
  Merge(edit.change(), notes);
  notes.assets.insert(assets.begin(), assets.end());
  if (notes.assets.size() < 2 * notes.assets_in_use + 16) return;
  notes.assets = UsedBy(Assemble(notes, {}), std::move(notes.assets));
  notes.assets_in_use = notes.assets.size();
}

std::function<void(std::any&)> AmendmentOf(const std::shared_ptr<v1::Edit>& edit,
                                           const OfferedFiles& files) {
  RecordEntry entry;
  for (v1::Scene* scene : {edit->mutable_add(), edit->mutable_change()}) {
    Relocate(*scene, files, entry);
    for (v1::Object& object : *scene->mutable_objects()) {
      if (object.has_mesh()) object.set_allocated_mesh(new v1::Mesh);  // The scene has it.
    }
  }
  return [edit, assets = std::move(entry.assets)](std::any& notes) {
    Amend(*edit, assets, notes.has_value() ? std::any_cast<Notes&>(notes) : notes.emplace<Notes>());
  };
}

void WriteMesh(const Model& model, v1::Mesh& message) {
  for (const Part& part : model.parts) {
    const Mesh& mesh = *part.mesh;
    const auto indices = mesh.shaded.indices.first(3 * mesh.triangles());
    message.mutable_indices()->Add(indices.begin(), indices.end());
    for (const Vertex& vertex : mesh.shaded.vertices.first(std::ranges::max(indices) + 1)) {
      message.mutable_positions()->Add(vertex.position.begin(), vertex.position.end());
      message.mutable_normals()->Add(vertex.normal.begin(), vertex.normal.end());
      message.mutable_uvs()->Add(vertex.uv0.begin(), vertex.uv0.end());
      for (int i = 0; i < 4 && mesh.has_colors; ++i)
        message.add_colors(static_cast<float>(vertex.color[i]) / 0xffff);
    }
  }
}

// A lens follows from the order of the changes, so it is read from the camera itself.
void WriteLens(const Camera& camera, v1::Camera& message) {
  message.set_width(camera.size.width);
  message.set_height(camera.size.height);
  if (const auto& k = camera.calibration) WriteIntrinsics(*k, *message.mutable_intrinsics());
  message.clear_distortion();
  if (!camera.distortion.empty()) WriteDistortion(camera, *message.mutable_distortion());
}

}  // namespace

std::function<void(std::any&)> Amendment(const v1::Edit& edit, const OfferedFiles& files) {
  if (!edit.has_add() && !edit.has_change() && edit.remove().empty() && !edit.remove_environment())
    return {};
  const auto kept = std::make_shared<v1::Edit>();
  *kept->mutable_remove() = edit.remove();
  kept->set_remove_environment(edit.remove_environment());
  *kept->mutable_add() = edit.add();
  *kept->mutable_change() = edit.change();
  return AmendmentOf(kept, files);
}

std::function<void(std::any&)> Amendment(const v1::Scene& scene, const OfferedFiles& files) {
  const auto kept = std::make_shared<v1::Edit>();
  *kept->mutable_add() = scene;
  return AmendmentOf(kept, files);
}

NotedScene ReadNotes(const std::any& notes, const Scene::Edit& live,
                     const std::optional<std::string>& only_object) {
  const auto& kept = std::any_cast<const Notes&>(notes);
  v1::Scene scene = Assemble(kept, only_object);
  const auto placed = [&](auto& message) {
    Node node = live.Get(message.name());
    message.clear_pose();
    WritePose(node.parent_from_node, *message.mutable_pose());
    return std::move(node.thing);
  };
  for (v1::Light& light : *scene.mutable_lights()) placed(light);
  for (v1::Camera& camera : *scene.mutable_cameras())
    WriteLens(std::get<Camera>(placed(camera)), camera);
  for (v1::Object& message : *scene.mutable_objects()) {
    const auto object = std::get<Object>(placed(message));
    if (message.has_mesh() && object.model->parts.empty()) message.clear_mesh();
    if (message.has_mesh() && !only_object) WriteMesh(*object.model, *message.mutable_mesh());
    for (const auto& [node, pose] : object.posing.nodes)
      WritePose(
          pose,
          (*scene.mutable_poses())[message.name() + "/" + object.model->rig.nodes[node].name]);
  }
  if (scene.has_environment() && !scene.environment().color().empty())
    scene.mutable_environment()->clear_ground();
  KeptFiles assets = only_object ? KeptFiles() : UsedBy(scene, kept.assets);
  return {std::move(scene), std::move(assets)};
}

}  // namespace farlight::wire
