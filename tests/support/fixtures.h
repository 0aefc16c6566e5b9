// Files that tests make for themselves, in the scratch folder.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "renderer/core/json.h"
#include "tests/support/studio.h"

namespace farlight::test {

using Rgba = std::array<uint8_t, 4>;

/// Encoded by libspng. Returns the name.
std::string SavePng(const std::string& name, int width, const std::vector<Rgba>& pixels);

/// A latitude-longitude Radiance file, with its top at +z, its centre at +x, and +y a quarter of
/// the way across. Returns the name.
std::string SaveHdr(const std::string& name, int width,
                    const std::function<Vector3d(const Vector3d&)>& radiance);

/// A glTF to add to. It starts as one node with a square of side 1 that faces +z, with normals
/// and texture coordinates, and a matte white material.
class Gltf {
 public:
  Gltf();

  /// Returns the accessor's index.
  template <typename T>
  int AddAccessor(const std::vector<T>& values, const std::string& type, int width) {
    const int component = std::is_same_v<T, float> ? 5126 : sizeof(T) == 2 ? 5123 : 5121;
    const int view =
        AddView({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
    json["accessors"].push_back({{"bufferView", view},
                                 {"componentType", component},
                                 {"count", values.size() / width},
                                 {"type", type}});
    return static_cast<int>(json["accessors"].size()) - 1;
  }
  int AddView(std::string_view bytes);
  /// Returns a textureInfo for a new image beside the file.
  Json AddTexture(const std::string& name, int width, const std::vector<Rgba>& pixels);

  Json& primitive() { return json["meshes"][0]["primitives"][0]; }
  Json& material() { return json["materials"][0]; }

  /// As a GLB, or as JSON with a .bin beside it, by the name. Returns the name.
  std::string Save(const std::string& name);

  Json json;
  std::string buffer;
};

}  // namespace farlight::test
