#include "renderer/import/gltf_container.h"

#include <openssl/evp.h>
#include <tiny_gltf.h>

#include <cstring>

#include "renderer/core/error.h"
#include "renderer/core/json.h"
#include "renderer/core/text.h"
#include "renderer/import/gltf_compression.h"

namespace farlight {
namespace {

const std::set<std::string> kSupportedExtensions{"EXT_mesh_gpu_instancing",
                                                 "EXT_meshopt_compression",
                                                 "EXT_texture_webp",
                                                 "KHR_draco_mesh_compression",
                                                 "KHR_lights_punctual",
                                                 "KHR_materials_anisotropy",
                                                 "KHR_materials_clearcoat",
                                                 "KHR_materials_emissive_strength",
                                                 "KHR_materials_ior",
                                                 "KHR_materials_iridescence",
                                                 "KHR_materials_pbrSpecularGlossiness",
                                                 "KHR_materials_sheen",
                                                 "KHR_materials_specular",
                                                 "KHR_materials_transmission",
                                                 "KHR_materials_unlit",
                                                 "KHR_materials_variants",
                                                 "KHR_materials_volume",
                                                 "KHR_mesh_quantization",
                                                 "KHR_texture_transform"};
// Optional ones that change nothing in the picture when they are left out.
const std::set<std::string> kHarmlessExtensions{"KHR_texture_basisu", "KHR_xmp", "KHR_xmp_json_ld"};
// Keys whose numbers, alone or in a list, are indices, counts or codes.
const std::set<std::string, std::less<>> kIntegerKeys{
    "buffer",   "bufferView", "byteLength", "byteOffset", "byteStride",    "children",
    "count",    "index",      "indices",    "magFilter",  "componentType", "material",
    "mesh",     "mode",       "nodes",      "sampler",    "scene",         "source",
    "texCoord", "wrapS",      "wrapT",      "camera",     "input",         "inverseBindMatrices",
    "joints",   "node",       "output",     "skin"};

struct Container {
  Json json;
  std::string_view binary;
};

// tinygltf reads 1.0 as "none" and wraps large numbers, without a word.
void CheckIntegers(Json& value, const std::string& place, bool integer) {
  if (value.is_object()) {
    const bool attributes = place.ends_with(".attributes");
    if (std::count(place.begin(), place.end(), '.') == 1 && place.contains("].primitives[") &&
        !value.contains("attributes"))
      Reject("{}: it has no attributes", place);
    for (const auto& [key, member] : value.items()) {
      if (key == "extras" || key == "extensions") continue;
      CheckIntegers(member, place.empty() ? key : fmt::format("{}.{}", place, key),
                    attributes || kIntegerKeys.contains(key));
    }
  } else if (value.is_array()) {
    for (size_t i = 0; i < value.size() && (integer || value[i].is_structured()); ++i) {
      CheckIntegers(value[i], fmt::format("{}[{}]", place, i), integer);
    }
  } else if (integer && !value.is_null()) {
    const double number = value.is_number() ? value.get<double>() : -1;
    if (number < 0 || number > INT32_MAX || number != std::floor(number)) {
      Reject("{} is {}; expected a whole number from 0 to {}", Printable(place, 200),
             Printable(value.dump(), 50), INT32_MAX);
    }
    value = static_cast<uint32_t>(number);
  }
}

void PreferWebp(Json& json) {
  static const Json::json_pointer kSource("/extensions/EXT_texture_webp/source");
  if (!json.contains("textures")) return;
  for (Json& texture : json["textures"]) {
    if (texture.contains(kSource)) texture["source"] = Json(texture[kSource]);
  }
}

Container SplitContainer(std::string_view file) {
  std::string_view text = file;
  std::string_view binary;
  if (file.starts_with("glTF")) {
    const auto take = [&](size_t offset, size_t size) {
      if (offset + size > file.size()) {
        Reject("the GLB is cut short: it has {} bytes of at least {}", file.size(), offset + size);
      }
      return file.substr(offset, size);
    };
    const auto word = [&](size_t offset) {
      uint32_t value = 0;
      std::memcpy(&value, take(offset, 4).data(), 4);
      return value;
    };
    if (word(4) != 2) Reject("it is GLB version {}; only version 2 is read", word(4));
    file = take(0, word(8));
    text = take(20, word(12));
    const size_t next = 20 + text.size();
    if (next < file.size() && take(next + 4, 3) == "BIN") binary = take(next + 8, word(next));
  }
  Container container{ParseJson(text), binary};
  const Json version = container.json.contains("asset") && container.json["asset"].is_object()
                           ? container.json.value("/asset/version"_json_pointer, Json())
                           : Json();
  if (!version.is_string() || !version.get<std::string>().starts_with("2.")) {
    Reject("asset.version is {}; only glTF 2 is read", Printable(version.dump(), 50));
  }
  PreferWebp(container.json);
  CheckIntegers(container.json, "", false);
  return container;
}

Json& List(Json& json, const char* key) {
  Json& list = json[key];
  if (list.is_null()) list = Json::array();
  if (!list.is_array()) Reject("{} is not a list", key);
  return list;
}

std::string_view UriOf(const Json& entry) {
  const auto uri = entry.find("uri");
  return uri != entry.end() && uri->is_string() ? uri->get_ref<const std::string&>()
                                                : std::string_view();
}

std::set<int> UsedImages(Json& json) {
  std::set<int> used;
  const size_t count = List(json, "images").size();
  for (const Json& texture : List(json, "textures")) {
    const auto source = texture.find("source");
    if (source != texture.end() && source->is_number() && *source < count)
      used.insert(source->get<int>());
  }
  return used;
}

std::string BytesAt(std::string_view uri, const AssetFiles& files) {
  if (!uri.starts_with("data:")) return std::string(files.side.at(PercentDecoded(uri)));
  const std::string_view mark = ";base64,";
  const size_t at = uri.find(mark);
  if (at == std::string_view::npos) Reject("the data URI is not base64");
  std::string text(uri.substr(at + mark.size()));
  text.append((4 - text.size() % 4) % 4, '=');
  std::string bytes(text.size() / 4 * 3, '\0');
  if (EVP_DecodeBlock(reinterpret_cast<uint8_t*>(bytes.data()),
                      reinterpret_cast<const uint8_t*>(text.data()),
                      static_cast<int>(text.size())) < 0) {
    Reject("the data URI is not valid base64");
  }
  bytes.resize((text.find_last_not_of('=') + 1) * 3 / 4);
  return bytes;
}

// Takes each buffer's bytes, and leaves its index as its URI.
std::vector<std::string> LiftBuffers(Container& container, const AssetFiles& files) {
  std::vector<std::string> buffers;
  for (Json& buffer : List(container.json, "buffers")) {
    At(fmt::format("buffers[{}]", buffers.size()), [&] {
      if (IsFallbackBuffer(buffer)) buffer = {{"uri", "data:;base64,AA=="}, {"byteLength", 1}};
      const std::string_view uri = UriOf(buffer);
      if (uri.empty() && !buffers.empty()) Reject("it has no uri");
      std::string bytes = uri.empty() ? std::string(container.binary) : BytesAt(uri, files);
      const size_t length = buffer.value("byteLength", 0U);
      if (length == 0 || length > bytes.size()) {
        Reject("byteLength is {}, but it holds {} bytes", length, bytes.size());
      }
      bytes.resize(length);
      buffer["uri"] = std::to_string(buffers.size());
      buffers.push_back(std::move(bytes));
    });
  }
  return buffers;
}

std::map<int, GltfImage> LiftImages(Json& json, const AssetFiles& files) {
  std::map<int, GltfImage> images;
  for (const int index : UsedImages(json)) {
    const Json& entry = json["images"][index];
    const std::string_view uri = UriOf(entry);
    GltfImage& image = images[index];
    image.place = fmt::format("images[{}]", index);
    if (uri.empty()) {
      image.buffer_view = entry.value("bufferView", -1);
    } else {
      image.bytes = At(image.place, [&] { return BytesAt(uri, files); });
      if (!uri.starts_with("data:")) image.place += " " + Quoted(PercentDecoded(uri));
    }
  }
  json.erase("images");
  return images;
}

// Refuses or warns of what is not drawn, and removes it.
std::vector<std::string> DropUnsupported(Json& json) {
  for (const std::string name : List(json, "extensionsRequired")) {
    if (!kSupportedExtensions.contains(name)) {
      Reject("it requires the extension {}, which is not supported", Quoted(name));
    }
  }
  std::vector<std::string> warnings;
  for (const std::string name : List(json, "extensionsUsed")) {
    if (!kSupportedExtensions.contains(name) && !kHarmlessExtensions.contains(name)) {
      warnings.push_back(fmt::format("the extension {} is ignored", Quoted(name)));
    }
  }
  // Such a channel belongs to an extension.
  for (Json& animation : List(json, "animations")) {
    std::erase_if(List(animation, "channels").get_ref<Json::array_t&>(), [](const Json& channel) {
      return !channel.contains("/target/node"_json_pointer);
    });
  }
  return warnings;
}

// Versions from 2.8 ask for a file's size, and take no callbacks unless all are given.
template <typename Callbacks>
void AllowForNewerLoader(Callbacks& files) {
  if constexpr (requires { files.GetFileSizeInBytes; }) {
    files.GetFileSizeInBytes = [](size_t* size, auto... /*rest*/) { return *size = 0, true; };
    files.WriteWholeFile = [](auto&&... /*arguments*/) { return false; };
  }
}

std::shared_ptr<tinygltf::Model> Parse(const std::string& text, std::vector<std::string> buffers) {
  tinygltf::FsCallbacks files{};
  files.user_data = &buffers;
  files.FileExists = [](const std::string& /*path*/, void* /*buffers*/) { return true; };
  files.ExpandFilePath = [](const std::string& path, void* /*buffers*/) { return path; };
  files.ReadWholeFile = [](std::vector<uint8_t>* bytes, std::string* /*error*/,
                           const std::string& path, void* lifted) {
    const size_t index = std::stoul(path.substr(path.rfind('/') + 1));
    const std::string buffer = std::move(static_cast<std::vector<std::string>*>(lifted)->at(index));
    bytes->assign(buffer.begin(), buffer.end());
    return true;
  };
  tinygltf::TinyGLTF loader;
  AllowForNewerLoader(files);
  loader.SetFsCallbacks(files);
  auto model = std::make_shared<tinygltf::Model>();
  std::string error;
  std::string warning;
  const bool loaded = loader.LoadASCIIFromString(model.get(), &error, &warning, text.data(),
                                                 text.size(), "", tinygltf::REQUIRE_VERSION);
  // It reports some faults, such as a primitive that it dropped, and still returns true.
  if (!loaded || !error.empty()) Reject("{}", Printable(error.substr(0, error.find('\n')), 300));
  return model;
}

}  // namespace

std::vector<Reference> ListGltfReferences(std::string_view file) try {
  Json json = SplitContainer(file).json;
  std::vector<Reference> references;
  const auto add = [&](const char* key, size_t index) {
    const std::string_view uri = UriOf(json[key][index]);
    if (uri.empty() || uri.starts_with("data:") || IsFallbackBuffer(json[key][index])) return;
    references.push_back({PercentDecoded(uri), fmt::format("{}[{}]", key, index)});
  };
  for (size_t i = 0; i < List(json, "buffers").size(); ++i) add("buffers", i);
  for (const int index : UsedImages(json)) add("images", index);
  return references;
} catch (const Json::exception& error) {
  Reject("it is not valid glTF: {}", error.what());
}

GltfDocument LoadGltfDocument(const AssetFiles& files) try {
  Container container = SplitContainer(files.main);
  GltfDocument document;
  document.warnings = DropUnsupported(container.json);
  document.images = LiftImages(container.json, files);
  std::vector<std::string> buffers = LiftBuffers(container, files);
  for (const char* key : {"accessors", "bufferViews", "meshes"}) List(container.json, key);
  Decompress(container.json, buffers);
  document.model = Parse(container.json.dump(), std::move(buffers));
  return document;
} catch (const Json::exception& error) {
  Reject("it is not valid glTF: {}", error.what());
}

}  // namespace farlight
