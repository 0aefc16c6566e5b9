#include "renderer/import/gltf_compression.h"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include <span>

#include "renderer/core/error.h"
#include "renderer/core/text.h"

namespace farlight {
namespace {

const Json::json_pointer kMeshopt("/extensions/EXT_meshopt_compression");
const Json::json_pointer kDraco("/extensions/KHR_draco_mesh_compression");
constexpr int kUnsignedInt = 5125;
constexpr int kFloat = 5126;

std::string_view BytesOf(const Json& view, const std::vector<std::string>& buffers) {
  const auto index = view.at("buffer").get<size_t>();
  const auto offset = view.value("byteOffset", size_t{0});
  const auto length = view.at("byteLength").get<size_t>();
  if (index >= buffers.size() || offset > buffers[index].size() ||
      length > buffers[index].size() - offset)
    Reject("its compressed bytes lie outside buffers[{}]", index);
  return std::string_view(buffers[index]).substr(offset, length);
}

// Returns a view of the whole of the new buffer.
Json AddBuffer(std::string bytes, Json& gltf, std::vector<std::string>& buffers) {
  if (bytes.empty()) Reject("its compressed data is empty");
  Json view{{"buffer", buffers.size()}, {"byteOffset", 0}, {"byteLength", bytes.size()}};
  gltf["buffers"].push_back(
      {{"uri", std::to_string(buffers.size())}, {"byteLength", bytes.size()}});
  buffers.push_back(std::move(bytes));
  return view;
}

std::string DecodeMeshopt(const Json& packed, std::string_view bytes) {
  const auto count = packed.at("count").get<size_t>();
  const auto stride = packed.at("byteStride").get<size_t>();
  const std::string mode = packed.at("mode");
  const std::string filter = packed.value("filter", "NONE");
  // The library asserts these.
  const bool indices = (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) &&
                       (stride == 2 || stride == 4) && filter == "NONE";
  const bool attributes =
      mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0 &&
      (filter == "NONE" || filter == "EXPONENTIAL" || (filter == "OCTAHEDRAL" && stride <= 8) ||
       (filter == "QUATERNION" && stride == 8));
  if (!indices && !attributes) {
    Reject("meshopt has no mode {} with the filter {} for {} elements of {} bytes", Quoted(mode),
           Quoted(filter), count, stride);
  }
  // No mode packs an element into less than a sixteenth of a bit.
  if (count / 128 > bytes.size()) Reject("its meshopt data is too short for {} elements", count);
  std::string out(count * stride, '\0');
  auto* decode = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
  if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
  if (decode(out.data(), count, stride, reinterpret_cast<const uint8_t*>(bytes.data()),
             bytes.size()) != 0)
    Reject("its meshopt data is damaged");
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(out.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(out.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(out.data(), count, stride);
  return out;
}

void DecodeDraco(Json& primitive, Json& gltf, std::vector<std::string>& buffers) {
  const Json packed = primitive[kDraco];
  const std::string_view bytes =
      BytesOf(gltf["bufferViews"].at(packed.at("bufferView").get<size_t>()), buffers);
  draco::DecoderBuffer source;
  source.Init(bytes.data(), bytes.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&source);
  if (!decoded.ok())
    Reject("its Draco data is damaged: {}", Printable(decoded.status().error_msg(), 200));
  const std::unique_ptr<draco::Mesh> mesh = std::move(decoded).value();

  const auto add = [&](const auto& values, int component, size_t count, const Json& type) {
    const auto* first = reinterpret_cast<const char*>(values.data());
    gltf["bufferViews"].push_back(
        AddBuffer({first, std::span(values).size_bytes()}, gltf, buffers));
    gltf["accessors"].push_back({{"bufferView", gltf["bufferViews"].size() - 1},
                                 {"componentType", component},
                                 {"count", count},
                                 {"type", type}});
    return gltf["accessors"].size() - 1;
  };
  for (const auto& [name, id] : packed.at("attributes").items()) {
    const Json accessor = gltf["accessors"].at(primitive["attributes"].at(name).get<size_t>());
    const int index = mesh->GetAttributeIdByUniqueId(id.get<uint32_t>());
    if (index < 0) Reject("its Draco data has no {}", Quoted(name));
    draco::PointAttribute& attribute = *mesh->attribute(index);
    attribute.set_normalized(accessor.value("normalized", false));
    const size_t width = attribute.num_components();
    std::vector<float> values(width * mesh->num_points());
    for (draco::PointIndex i(0); i < mesh->num_points(); ++i) {
      if (!attribute.ConvertValue(attribute.mapped_index(i), &values[width * i.value()]))
        Reject("its Draco data has a bad value of {}", Quoted(name));
    }
    primitive["attributes"][name] = add(values, kFloat, mesh->num_points(), accessor.at("type"));
  }
  std::vector<uint32_t> corners;
  for (draco::FaceIndex i(0); i < mesh->num_faces(); ++i) {
    for (const draco::PointIndex& corner : mesh->face(i)) corners.push_back(corner.value());
  }
  primitive["indices"] = add(corners, kUnsignedInt, corners.size(), "SCALAR");
  primitive.erase("mode");
}

}  // namespace

bool IsFallbackBuffer(const Json& buffer) {
  return buffer.contains(kMeshopt / "fallback") && buffer[kMeshopt / "fallback"] == true;
}

void Decompress(Json& gltf, std::vector<std::string>& buffers) {
  for (size_t i = 0; i < gltf["bufferViews"].size(); ++i) {
    Json& view = gltf["bufferViews"][i];
    if (!view.contains(kMeshopt)) continue;
    At(fmt::format("bufferViews[{}]", i), [&] {
      const Json packed = view[kMeshopt];
      view.update(AddBuffer(DecodeMeshopt(packed, BytesOf(packed, buffers)), gltf, buffers));
    });
  }
  for (size_t i = 0; i < gltf["meshes"].size(); ++i) {
    Json& primitives = gltf["meshes"][i]["primitives"];
    for (size_t k = 0; k < primitives.size(); ++k) {
      if (!primitives[k].contains(kDraco)) continue;
      At(fmt::format("meshes[{}].primitives[{}]", i, k),
         [&] { DecodeDraco(primitives[k], gltf, buffers); });
    }
  }
}

}  // namespace farlight
