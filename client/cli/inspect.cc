#include <fmt/format.h>

#include "client/cli/commands.h"
#include "client/cli/job.h"
#include "renderer/core/text.h"
#include "renderer/import/asset.h"
#include "server/wire/json_writer.h"

namespace farlight::cli {
namespace {

constexpr int kListedNames = 40;

void PrintRow(std::string_view name, const std::string& text) {
  if (!text.empty()) fmt::print("  {:<11}{}\n", name, Printable(text, 4000));
}

std::string Listed(const google::protobuf::RepeatedPtrField<std::string>& names) {
  const int count = std::min(names.size(), kListedNames);
  return fmt::format("{}{}", fmt::join(names.begin(), names.begin() + count, ", "),
                     count < names.size() ? fmt::format(" and {} more", names.size() - count) : "");
}

void Print(const v1::ModelReport& model) {
  fmt::print("{}\n", Printable(model.path()));
  PrintRow("size", fmt::format("{:.4g} m", fmt::join(model.size(), " x ")));
  PrintRow("centre", fmt::format("{:.4g} m", fmt::join(model.center(), ", ")));
  PrintRow("up axis",
           fmt::format("+{}{}", model.up_axis(), model.up_axis() == "z" ? "" : ", turned to +z"));
  PrintRow("triangles", std::to_string(model.triangles()));
  PrintRow("textures", std::to_string(model.textures()));
  PrintRow("memory", fmt::format("{:.2f} MB", static_cast<double>(model.memory_bytes()) / 1e6));
  PrintRow("nodes", Listed(model.nodes()));
  PrintRow("animations", Listed(model.animations()));
  PrintRow("variants", Listed(model.variants()));
  PrintRow("cameras", Listed(model.cameras()));
  PrintRow("lights", Listed(model.lights()));
  for (const std::string& warning : model.warnings()) PrintRow("warning", warning);
  PrintRow("hint", model.hint());
}

}  // namespace

void Inspect(const InspectOptions& options) {
  const Service service(options.service, /*announce=*/false);
  // Alone, as a model that is opened as a scene is given light too.
  v1::Scene scene;
  scene.add_objects()->set_name("model");
  scene.mutable_objects(0)->set_model(options.file.filename());
  const client::Session session = IsModelFile(options.file.string())
                                      ? service.client().Open(scene, options.file.parent_path())
                                      : service.client().Open(options.file);
  for (const v1::ModelReport& model : session.opened().models()) {
    if (options.json) {
      fmt::print("{}\n", wire::WriteJson(model));
    } else {
      Print(model);
    }
  }
  if (session.opened().models().empty() && !options.json) fmt::print("The scene names no model.\n");
}

}  // namespace farlight::cli
