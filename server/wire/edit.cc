#include "server/wire/edit.h"

#include "renderer/core/text.h"
#include "server/wire/fields.h"
#include "server/wire/json_reader.h"
#include "server/wire/pose.h"
#include "server/wire/things.h"

namespace farlight::wire {
namespace {

enum class Mode { kAdd, kChange };

template <typename Thing, typename Message>
void ApplyNode(const Message& message, Mode mode, const SceneAssets& assets, Scene::Edit& edit) {
  if (mode == Mode::kAdd) At("name", [&] { edit.Add(message.name(), Node{Thing()}); });
  Node& node = At("name", [&]() -> Node& { return edit.Change(message.name()); });
  auto* thing = std::get_if<Thing>(&node.thing);
  if (thing == nullptr) {
    constexpr std::array kKinds{"an object", "a light", "a camera"};
    Reject("name: {} is {}", Quoted(message.name()), kKinds.at(node.thing.index()));
  }
  ApplyPlacement(message, node);
  if constexpr (std::is_same_v<Thing, Object>) {
    Apply(message, assets, *thing);
  } else {
    Apply(message, *thing);
  }
}

template <typename Thing, typename Messages>
void ApplyNodes(std::string_view list, const Messages& messages, Mode mode,
                const SceneAssets& assets, Scene::Edit& edit) {
  for (int i = 0; i < messages.size(); ++i) {
    Within(fmt::format("{}[{}]", list, i),
           [&] { ApplyNode<Thing>(messages[i], mode, assets, edit); });
  }
}

void ApplyScene(const v1::Scene& scene, Mode mode, const SceneAssets& assets, Scene::Edit& edit) {
  for (int i = 0; i < scene.lights_size() && mode == Mode::kAdd; ++i) {
    if (scene.lights(i).kind_case() != v1::Light::KIND_NOT_SET) continue;
    Reject("lights[{}]: it needs one of 'directional', 'point', 'spot' and 'ambient'", i);
  }
  ApplyNodes<Object>("objects", scene.objects(), mode, assets, edit);
  ApplyNodes<Light>("lights", scene.lights(), mode, assets, edit);
  ApplyNodes<Camera>("cameras", scene.cameras(), mode, assets, edit);
  if (scene.has_environment()) {
    const v1::Environment& message = scene.environment();
    const std::optional<Environment> old = mode == Mode::kAdd ? std::nullopt : edit.environment();
    if (!old && !message.has_map() && message.color().empty())
      Reject("environment: it needs 'map' or 'color'");
    Environment environment = old.value_or(Environment());
    Within("environment", [&] { Apply(message, assets, environment); });
    edit.SetEnvironment(environment);
  }
  if (scene.has_settings()) {
    Settings settings = mode == Mode::kAdd ? Settings() : edit.settings();
    Within("settings", [&] { Apply(scene.settings(), settings); });
    edit.SetSettings(settings);
  }
}

void ApplyEdit(const v1::Edit& message, const SceneAssets& assets, Scene::Edit& edit) {
  for (int i = 0; i < message.remove_size(); ++i) {
    At(fmt::format("remove[{}]", i), [&] { edit.Remove(message.remove(i)); });
  }
  if (message.remove_environment()) edit.SetEnvironment(std::nullopt);
  Within("add", [&] { ApplyScene(message.add(), Mode::kAdd, assets, edit); });
  Within("change", [&] { ApplyScene(message.change(), Mode::kChange, assets, edit); });
  for (const auto& move : ReadPoses(message.poses()))
    At("poses", [&] { edit.Move(move.first, move.second); });
}

FileOffer ReadOffer(const google::protobuf::Map<std::string, v1::File>& files,
                    const AssetStore& store) {
  std::map<std::string, FileOffer::File> offered;
  for (const auto& [path, file] : files) {
    offered[path] = {file.digest(), file.has_error() ? std::optional(file.error()) : std::nullopt};
  }
  return {store.blobs(), std::move(offered)};
}

LoadedEdit Needing(const FileOffer& offer) {
  v1::FileNeeds needs;
  needs.mutable_paths()->Add(offer.needs().paths.begin(), offer.needs().paths.end());
  needs.mutable_digests()->Add(offer.needs().digests.begin(), offer.needs().digests.end());
  return {.needs = std::move(needs)};
}

std::vector<std::string> WarningsOf(const Assets& assets) {
  std::vector<std::string> warnings;
  for (const auto& [name, asset] : assets) {
    if (name.first != AssetKind::kModel) continue;
    for (const std::string& warning : std::get<std::shared_ptr<const Model>>(asset)->warnings) {
      warnings.push_back(Quoted(name.second) + ": " + warning);
    }
  }
  return warnings;
}

template <typename Message>
std::shared_ptr<const Message> Borrowed(const Message& message) {
  return {std::shared_ptr<void>(), &message};
}

template <typename Message>
std::shared_ptr<const Message> Parsed(std::string_view json) {
  auto message = std::make_shared<Message>();
  ReadJson(json, *message);
  return message;
}

LoadedEdit LoadSceneMessage(const std::shared_ptr<const v1::Scene>& scene, const std::string& path,
                            const std::string& title, FileOffer& offer, AssetStore& store) {
  AssetRequests requests;
  ListAssets(*scene, path, "", requests);
  std::optional<Assets> assets = store.Load(requests, offer);
  if (!assets) return Needing(offer);
  const auto script = [scene, title, loaded = SceneAssets{path, *assets}](Scene::Edit& edit) {
    At(title, [&] {
      ApplyScene(*scene, Mode::kAdd, loaded, edit);
      edit.Validate();
    });
  };
  return {std::nullopt, script, WarningsOf(*assets)};
}

template <typename Request>
LoadedEdit LoadEditOf(const Request& request, AssetStore& store) {
  const auto message =
      request.has_edit_json() ? Parsed<v1::Edit>(request.edit_json()) : Borrowed(request.edit());
  AssetRequests requests;
  ListAssets(message->add(), "", "add.", requests);
  ListAssets(message->change(), "", "change.", requests);
  FileOffer offer = ReadOffer(request.files(), store);
  std::optional<Assets> assets = store.Load(requests, offer);
  if (!assets) return Needing(offer);
  const auto script = [message, loaded = SceneAssets{"", *assets}](Scene::Edit& edit) {
    ApplyEdit(*message, loaded, edit);
  };
  return {std::nullopt, script, WarningsOf(*assets)};
}

}  // namespace

LoadedEdit LoadScene(const v1::SceneSource& source, AssetStore& store) {
  FileOffer offer = ReadOffer(source.files(), store);
  const std::string title = source.has_path() ? Printable(source.path(), 300) : "the scene";
  return At(title, [&] {
    if (!source.has_path()) {
      return LoadSceneMessage(
          source.has_json() ? Parsed<v1::Scene>(source.json()) : Borrowed(source.scene()), "",
          title, offer, store);
    }
    if (IsModelFile(source.path()))
      Reject("it is a model; name it as an object's 'model' in a scene file");
    const std::optional<std::string> digest = offer.Find(source.path());
    if (!digest) return Needing(offer);
    return LoadSceneMessage(Parsed<v1::Scene>(MappedFile(store.blobs().PathOf(*digest)).bytes()),
                            source.path(), title, offer, store);
  });
}

LoadedEdit LoadEdit(const v1::UpdateRequest& request, AssetStore& store) {
  return LoadEditOf(request, store);
}

LoadedEdit LoadEdit(const v1::StepRequest& request, AssetStore& store) {
  return LoadEditOf(request, store);
}

}  // namespace farlight::wire
