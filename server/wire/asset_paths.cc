#include "server/wire/asset_paths.h"

#include <algorithm>

#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "server/wire/fields.h"

namespace farlight::wire {

std::array<std::optional<std::string>, kCoreSlots> TexturePaths(const v1::Material& material) {
  const auto path = [](bool given, const std::string& text) {
    return given ? std::optional(text) : std::nullopt;
  };
  return {path(material.has_base_color_texture(), material.base_color_texture()),
          path(material.has_metallic_roughness_texture(), material.metallic_roughness_texture()),
          path(material.has_normal_texture(), material.normal_texture()),
          path(material.has_occlusion_texture(), material.occlusion_texture()),
          path(material.has_emissive_texture(), material.emissive_texture())};
}

AssetKind KindOfTexture(int slot) {
  return FormatFor(static_cast<TextureSlot>(slot)) == TexelFormat::kSrgb8 ? AssetKind::kColorTexture
                                                                          : AssetKind::kDataTexture;
}

AssetKind KindOfMap(const v1::Environment& environment) {
  return static_cast<AssetKind>(
      static_cast<int>(AssetKind::kEnvironment) +
      Choice<int>("environment.layout", environment.layout(), v1::Environment::Layout_ARRAYSIZE));
}

void ListAssets(const v1::Scene& scene, const std::string& referrer, const std::string& prefix,
                AssetRequests& requests) {
  constexpr std::array kSlotNames{"base_color", "metallic_roughness", "normal", "occlusion",
                                  "emissive"};
  const auto add = [&](AssetKind kind, const std::string& path, const std::string& place) {
    if (path.empty()) Reject("{}{}: the path is empty", prefix, place);
    requests.try_emplace({kind, JoinPath(referrer, path)}, prefix + place);
  };
  for (int i = 0; i < scene.objects_size(); ++i) {
    const v1::Object& object = scene.objects(i);
    if (object.has_model())
      add(AssetKind::kModel, object.model(), fmt::format("objects[{}].model", i));
    const auto paths = TexturePaths(object.material());
    for (int slot = 0; slot < kCoreSlots; ++slot) {
      const std::string path = paths[slot].value_or("");
      if (path.empty()) continue;
      add(KindOfTexture(slot), path,
          fmt::format("objects[{}].material.{}_texture", i, kSlotNames[slot]));
    }
  }
  for (int i = 0; i < scene.lights_size(); ++i) {
    if (const std::string& path = scene.lights(i).profile(); !path.empty())
      add(AssetKind::kProfile, path, fmt::format("lights[{}].profile", i));
  }
  for (int i = 0; i < scene.cameras_size(); ++i) {
    if (const std::string& path = scene.cameras(i).plate(); !path.empty())
      add(AssetKind::kPlate, path, fmt::format("cameras[{}].plate", i));
  }
  if (scene.environment().has_map())
    add(KindOfMap(scene.environment()), scene.environment().map(), "environment.map");
}

bool NamesFiles(const v1::Scene& scene) {
  AssetRequests requests;
  ListAssets(scene, "", "", requests);
  return !requests.empty() ||
         std::any_of(scene.cameras().begin(), scene.cameras().end(),
                     [](const v1::Camera& camera) { return camera.has_calibration(); });
}

void ReadCalibrationFiles(const v1::Scene& scene, const std::string& prefix, const BlobStore& blobs,
                          FileOffer& offer, SceneAssets& assets) {
  for (int i = 0; i < scene.cameras_size(); ++i) {
    if (!scene.cameras(i).has_calibration()) continue;
    const std::string path = JoinPath(assets.referrer, scene.cameras(i).calibration());
    At(fmt::format("{}cameras[{}].calibration {}", prefix, i, Quoted(path)), [&] {
      const std::optional<std::string> digest = offer.Find(path);
      if (!digest) return;
      const MappedFile file(blobs.PathOf(*digest));
      if (file.bytes().size() > limits::kCalibrationBytes)
        Reject("it has {} bytes; the limit is {}", file.bytes().size(), limits::kCalibrationBytes);
      assets.texts[path] = file.bytes();
    });
  }
}

}  // namespace farlight::wire
