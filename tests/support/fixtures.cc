#include "tests/support/fixtures.h"

#include <spng.h>

#include "renderer/core/files.h"

namespace farlight::test {

std::string SavePng(const std::string& name, int width, const std::vector<Rgba>& pixels) {
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> png(spng_ctx_new(SPNG_CTX_ENCODER),
                                                           spng_ctx_free);
  spng_ihdr header{static_cast<uint32_t>(width), static_cast<uint32_t>(pixels.size() / width), 8,
                   SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
  spng_set_option(png.get(), SPNG_ENCODE_TO_BUFFER, 1);
  spng_set_ihdr(png.get(), &header);
  EXPECT_EQ(spng_encode_image(png.get(), pixels.data(), 4 * pixels.size(), SPNG_FMT_PNG,
                              SPNG_ENCODE_FINALIZE),
            0);
  size_t size = 0;
  int error = 0;
  const std::unique_ptr<void, void (*)(void*)> bytes(spng_get_png_buffer(png.get(), &size, &error),
                                                     free);
  WriteFile(name, {static_cast<const char*>(bytes.get()), size});
  return name;
}

std::string SaveHdr(const std::string& name, int width,
                    const std::function<Vector3d(const Vector3d&)>& radiance) {
  const int height = width / 2;
  std::string file =
      fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", height, width);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const double polar = pi * (y + 0.5) / height;
      const double azimuth = pi - 2 * pi * (x + 0.5) / width;
      const Vector3d value = radiance({std::sin(polar) * std::cos(azimuth),
                                       std::sin(polar) * std::sin(azimuth), std::cos(polar)});
      int exponent = 0;
      std::frexp(value.maxCoeff(), &exponent);
      for (const double channel : value)
        file += static_cast<char>(static_cast<int>(std::ldexp(channel, 8 - exponent)));
      file += static_cast<char>(exponent + 128);
    }
  }
  WriteFile(name, file);
  return name;
}

Gltf::Gltf()
    : json(Json::parse(J(R"({'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}],
        'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'material': 0}]}],
        'materials': [{'pbrMetallicRoughness': {'metallicFactor': 0}}]})"))) {
  Json& attributes = primitive()["attributes"];
  attributes["POSITION"] =
      AddAccessor<float>({-0.5, 0.5, 0, 0.5, 0.5, 0, -0.5, -0.5, 0, 0.5, -0.5, 0}, "VEC3", 3);
  attributes["NORMAL"] = AddAccessor<float>({0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}, "VEC3", 3);
  attributes["TEXCOORD_0"] = AddAccessor<float>({0, 0, 1, 0, 0, 1, 1, 1}, "VEC2", 2);
  primitive()["indices"] = AddAccessor<uint16_t>({0, 2, 3, 0, 3, 1}, "SCALAR", 1);
}

int Gltf::AddView(std::string_view bytes) {
  json["bufferViews"].push_back(
      {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
  buffer.append(bytes).append(-bytes.size() % 4, '\0');
  return static_cast<int>(json["bufferViews"].size()) - 1;
}

Json Gltf::AddTexture(const std::string& name, int width, const std::vector<Rgba>& pixels) {
  json["images"].push_back({{"uri", SavePng(name, width, pixels)}});
  json["samplers"] = {{{"magFilter", 9728}}};
  json["textures"].push_back({{"source", json["images"].size() - 1}, {"sampler", 0}});
  return {{"index", json["textures"].size() - 1}};
}

std::string Gltf::Save(const std::string& name) {
  json["buffers"][0] = {{"byteLength", buffer.size()}};
  if (!name.ends_with(".glb")) {
    json["buffers"][0]["uri"] = std::filesystem::path(name).filename().string() + ".bin";
    WriteFile(name + ".bin", buffer);
    WriteFile(name, json.dump());
    return name;
  }
  std::string text = json.dump();
  text.append(-text.size() % 4, ' ');
  const auto word = [](uint32_t value) {
    return std::string(reinterpret_cast<const char*>(&value), 4);
  };
  WriteFile(name, "glTF" + word(2) + word(28 + text.size() + buffer.size()) + word(text.size()) +
                      "JSON" + text + word(buffer.size()) + "BIN" + '\0' + buffer);
  return name;
}

}  // namespace farlight::test
