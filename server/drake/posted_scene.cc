#include "server/drake/posted_scene.h"

#include "renderer/core/json.h"
#include "renderer/core/text.h"
#include "renderer/import/rig_builder.h"
#include "renderer/scene/stance.h"

namespace farlight::drake {
namespace {

using Payloads = std::map<std::string, std::string_view>;

// Each data URI becomes the name of a file, which follows from its text.
std::string LiftPayloads(std::string_view gltf, Payloads& payloads) {
  const std::string_view mark = ";base64,";
  std::string rest;
  for (size_t at = 0; (at = gltf.find("\"data:")) != std::string_view::npos;) {
    const bool escaped = at > 0 && gltf[at - 1] == '\\';
    rest += gltf.substr(0, at + 1);
    gltf.remove_prefix(at + 1);
    const std::string_view uri = gltf.substr(0, gltf.find('"'));
    const size_t start = uri.substr(0, 200).find(mark);
    if (escaped || start == std::string_view::npos) continue;
    const std::string name =
        fmt::format("{:x}-{}.bin", HashBytes(uri.data(), uri.size(), 0), uri.size());
    payloads[name] = uri.substr(start + mark.size());
    rest += name;
    gltf.remove_prefix(uri.size());
  }
  return rest += gltf;
}

Eigen::Affine3d ParentFromNode(const Json& node) {
  using Three = std::array<double, 3>;
  Eigen::Affine3d transform = Eigen::Affine3d::Identity();
  // Drake leaves a node's own rotation beside the matrix that it adds.
  if (node.contains("matrix")) {
    transform.affine() =
        Eigen::Matrix4d(node["matrix"].get<std::array<double, 16>>().data()).topRows<3>();
    return transform;
  }
  return transform.translate(Eigen::Vector3d(node.value("translation", Three{}).data()))
      .rotate(Eigen::Quaterniond(node.value("rotation", std::array<double, 4>{0, 0, 0, 1}).data())
                  .normalized())
      .scale(Eigen::Vector3d(node.value("scale", Three{1, 1, 1}).data()));
}

struct Placement {
  std::vector<Eigen::Affine3d> world_from_nodes;
  std::optional<Eigen::Isometry3d> world_from_camera;
};

// Leaves one node for each use of a mesh, with no parent and no transform.
Placement LiftNodes(Json& json) {
  const Json nodes = json.value("nodes", Json::array());
  std::vector<std::pair<size_t, Eigen::Affine3d>> queue;
  if (json.contains("scenes")) {
    for (const Json& root :
         json["scenes"].at(json.value("scene", size_t{0})).value("nodes", Json::array()))
      queue.emplace_back(root.get<size_t>(), Eigen::Affine3d::Identity());
  }
  Placement placement;
  json["nodes"] = Json::array();
  size_t camera = nodes.size();
  std::vector<bool> reached(nodes.size());
  for (size_t next = 0; next < queue.size(); ++next) {
    const size_t index = queue[next].first;
    if (index >= nodes.size()) Reject("nodes[{}] does not exist", index);
    if (reached[index]) Reject("nodes[{}] has two parents, or is its own ancestor", index);
    reached[index] = true;
    const Json& node = nodes[index];
    const Eigen::Affine3d world = At(fmt::format("nodes[{}]", index), [&] {
      return CheckedTransform(queue[next].second * ParentFromNode(node));
    });
    for (const Json& child : node.value("children", Json::array()))
      queue.emplace_back(child.get<size_t>(), world);
    // A mesh that Drake has merged in may bring a camera of the same name. Drake's is listed first.
    if (node.contains("camera") && node.value("name", "") == "Camera Node" && index < camera) {
      camera = index;
      placement.world_from_camera = Eigen::Translation3d(world.translation()) *
                                    Eigen::Isometry3d(world.rotation()) * MountFromEye();
    }
    if (!node.contains("mesh")) continue;
    json["nodes"].push_back({{"mesh", node["mesh"]}});
    placement.world_from_nodes.push_back(world);
  }
  for (const char* key : {"animations", "cameras", "scene", "scenes", "skins"}) json.erase(key);
  return placement;
}

// Drake does not renumber what lies inside a texture's extensions.
void DropTextureExtensions(Json& json) {
  if (!json.contains("textures")) return;
  for (Json& texture : json["textures"]) texture.erase("extensions");
}

std::shared_ptr<const Model> Import(const std::string& text, const Payloads& payloads,
                                    const Backend& backend) {
  const AssetName name{AssetKind::kModel, "scene.gltf"};
  FileOffer offer(backend.assets.blobs(), {});
  offer.Embed(name.second, text);
  for (const auto& [file, base64] : payloads) {
    std::string plain(base64);
    std::erase(plain, '\\');  // JSON may escape a slash.
    offer.Embed(file, FromBase64(plain));
  }
  uint64_t bytes = 0;
  const std::optional<Assets> assets = backend.assets.Load({{name, ""}}, offer, &bytes);
  if (!assets)
    Reject("it names the file {}; only data URIs are read", Quoted(*offer.needs().paths.begin()));
  backend.intake.Reserve(bytes);
  return std::get<std::shared_ptr<const Model>>(assets->at(name));
}

}  // namespace

PostedScene SceneReader::Read(std::string_view gltf, const Backend& backend) try {
  Payloads payloads;
  Json json = ParseJson(LiftPayloads(gltf, payloads));
  if (!json.is_object()) Reject("it is not glTF");
  std::erase_if(json.get_ref<Json::object_t&>(),
                [](const auto& entry) { return entry.second.is_null(); });
  const Placement placement = LiftNodes(json);
  DropTextureExtensions(json);
  const std::string text = json.dump();
  const std::shared_ptr<const Model> model = *models_.Get(
      HashBytes(text.data(), text.size(), reinterpret_cast<uintptr_t>(&backend)),
      std::max<size_t>(gltf.size(), 32 << 20), [&] { return Import(text, payloads, backend); });
  PostedScene scene{model->parts, placement.world_from_camera};
  for (Part& part : scene.parts) part.model_from_mesh = placement.world_from_nodes.at(part.node);
  return scene;
} catch (const Json::exception& error) {
  Reject("it is not valid glTF: {}", error.what());
}

}  // namespace farlight::drake
