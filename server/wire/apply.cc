#include "server/wire/apply.h"

#include "renderer/core/text.h"
#include "server/wire/camera.h"
#include "server/wire/fields.h"
#include "server/wire/geometry.h"
#include "server/wire/light.h"
#include "server/wire/pose.h"
#include "server/wire/settings.h"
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
  Apply(message, assets, *thing);
}

template <typename Thing, typename Messages>
void ApplyNodes(std::string_view list, const Messages& messages, Mode mode,
                const SceneAssets& assets, Scene::Edit& edit) {
  for (int i = 0; i < messages.size(); ++i) {
    Within(fmt::format("{}[{}]", list, i),
           [&] { ApplyNode<Thing>(messages[i], mode, assets, edit); });
  }
}

void Move(const google::protobuf::Map<std::string, v1::Pose>& poses, Scene::Edit& edit) {
  for (const auto& move : ReadPoses(poses))
    At("poses", [&] { edit.Move(move.first, move.second); });
}

void ApplyScene(const v1::Scene& scene, Mode mode, const SceneAssets& assets, Scene::Edit& edit) {
  for (int i = 0; i < scene.lights_size() && mode == Mode::kAdd; ++i) {
    if (scene.lights(i).kind_case() != v1::Light::KIND_NOT_SET) continue;
    Reject(
        "lights[{}]: it needs one of 'directional', 'point', 'spot', 'rect', 'disk', 'sphere', "
        "'triangle' and 'ambient'",
        i);
  }
  ApplyNodes<Object>("objects", scene.objects(), mode, assets, edit);
  ApplyNodes<Light>("lights", scene.lights(), mode, assets, edit);
  ApplyNodes<Camera>("cameras", scene.cameras(), mode, assets, edit);
  if (scene.has_environment()) {
    const v1::Environment& message = scene.environment();
    const std::optional<Environment> old = mode == Mode::kAdd ? std::nullopt : edit.environment();
    if (!old && !message.has_map() && !message.studio() && message.color().empty())
      Reject("environment: it needs 'map', 'color' or 'studio'");
    Environment environment = old.value_or(Environment());
    Within("environment", [&] { Apply(message, assets, environment); });
    edit.SetEnvironment(environment);
  }
  if (scene.has_settings()) {
    Settings settings = mode == Mode::kAdd ? Settings() : edit.settings();
    Within("settings", [&] { Apply(scene.settings(), settings); });
    edit.SetSettings(settings);
  }
  Move(scene.poses(), edit);
}

void Deform(const std::string& name, const v1::Vertices& vertices, Scene::Edit& edit) {
  auto* object = std::get_if<Object>(&edit.Change(name).thing);
  if (object == nullptr || !object->model || !object->model->arrays)
    Reject("only an object that has a 'mesh' can take new vertices");
  object->model = ReadVertices(vertices, *object->model);
}

}  // namespace

void AddScene(const v1::Scene& scene, const SceneAssets& assets, Scene::Edit& edit) {
  ApplyScene(scene, Mode::kAdd, assets, edit);
}

void ApplyEdit(const v1::Edit& message, const SceneAssets& assets, Scene::Edit& edit) {
  for (int i = 0; i < message.remove_size(); ++i) {
    At(fmt::format("remove[{}]", i), [&] { edit.Remove(message.remove(i)); });
  }
  if (message.remove_environment()) edit.SetEnvironment(std::nullopt);
  Within("add", [&] { ApplyScene(message.add(), Mode::kAdd, assets, edit); });
  Within("change", [&] { ApplyScene(message.change(), Mode::kChange, assets, edit); });
  Move(message.poses(), edit);
  for (const auto& entry : message.vertices())
    At("vertices." + Printable(entry.first, 200), [&] { Deform(entry.first, entry.second, edit); });
}

}  // namespace farlight::wire
