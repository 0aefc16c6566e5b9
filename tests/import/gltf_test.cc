// Expected values are from the glTF 2.0 specification.
#include "renderer/core/files.h"
#include "tests/import/quadrants.h"

namespace farlight::test {
namespace {

std::string SunFrom(const Vector3d& direction) {
  return J(
      ", 'lights': [{'name': 'sun', 'directional': {}, 'intensity': $, 'pose': {'direction': $}}]",
      pi, -direction);
}

TEST(Gltf, StandsUprightWithItsTextureFromTheTopLeft) {
  const Picture picture = Draw(Viewing(Quadrants("quadrants.png").Save("upright.gltf")));
  ExpectQuadrants(picture);
  EXPECT_EQ(picture.depth(16, 16), 2);
  EXPECT_EQ(picture.label(15, 16), 0);
}

TEST(Gltf, ReadsImagesInAGlbAndEscapedPathsAndDataUris) {
  Gltf binary = Quadrants("inside.png");
  binary.json["images"][0] = {{"bufferView", binary.AddView(ReadFile("inside.png"))},
                              {"mimeType", "image/png"}};
  ExpectQuadrants(Draw(Viewing(binary.Save("packed.glb"))));

  Gltf escaped = Quadrants("textures/a+b é.PNG");
  escaped.json["images"][0]["uri"] = "../textures/a+b%20%C3%A9.PNG";
  ExpectQuadrants(Draw(Viewing(escaped.Save("models/escaped.GLTF"))));

  // One triangle, (0,0,0) (1,0,0) (0,1,0), as Python's base64 writes it.
  WriteFile("embedded.gltf", J(R"({'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0.0}],
      'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],
      'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],
      'bufferViews': [{'buffer': 0, 'byteLength': 36}],
      'buffers': [{'byteLength': 36, 'uri': 'data:application/gltf-buffer;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA'}]})"));
  const Picture triangle = Draw(Viewing("embedded.gltf"));
  EXPECT_EQ(triangle.label(40, 24), 1);
  EXPECT_EQ(triangle.label(24, 24), 0);
}

TEST(Gltf, NodesComposeTranslationRotationScaleAndMatrices) {
  Gltf gltf;
  gltf.json["nodes"] = Json::parse(J(R"([
      {'children': [1], 'matrix': [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1]},
      {'children': [2], 'rotation': [0, 0, $, $], 'scale': [0.25, 0.125, 1]},
      {'mesh': 0, 'translation': [1, 0, 0]}])",
                                     std::sqrt(0.5), std::sqrt(0.5)));
  const Picture picture = Draw(Viewing(gltf.Save("nested.glb")));
  picture.ForEachPixel([&](int x, int y) {
    ASSERT_EQ(picture.depth(x, y) == 1, x >= 28 && x < 36 && y >= 8 && y < 24);
  });
}

TEST(Gltf, ShowsBackFacesOnlyIfDoubleSidedEvenWhenMirrored) {
  for (const bool double_sided : {false, true}) {
    for (const double x : {1.0, -1.0}) {
      for (const double z : {1.0, -1.0}) {
        Gltf gltf;
        gltf.material()["doubleSided"] = double_sided;
        gltf.json["nodes"][0]["scale"] = {x, 1, z};
        const Picture picture = Draw(Viewing(gltf.Save("sides.glb")));
        const bool shown = double_sided || z > 0;
        EXPECT_EQ(picture.label(32, 32), shown ? 1 : 0);
        EXPECT_NEAR(picture.middle().x(), shown ? 1 : 0, 0.002);
      }
    }
  }
}

TEST(Gltf, VertexColoursTexturesAndFactorsMultiply) {
  Gltf gltf;
  gltf.primitive()["attributes"]["COLOR_0"] =
      gltf.AddAccessor(std::vector<uint8_t>(16, 51), "VEC4", 4);
  gltf.json["accessors"].back()["normalized"] = true;
  Json& pbr = gltf.material()["pbrMetallicRoughness"];
  pbr["baseColorFactor"] = {1, 0.5, 1, 1};
  pbr["baseColorTexture"] = gltf.AddTexture("tint.png", 1, {{255, 255, 137, 255}});
  EXPECT_LT(RelativeError(Draw(Viewing(gltf.Save("tinted.glb"))).middle(), {0.2, 0.1, 0.05}),
            0.005);
}

// (0.6, 0, 0.8) leans right and (0, 0.6, 0.8) leans up.
TEST(Gltf, ANormalTextureLeansTheSurfaceWithOrWithoutTangents) {
  for (const bool tangents : {false, true}) {
    Gltf gltf;
    gltf.material()["normalTexture"] =
        gltf.AddTexture("bumps.png", 2, {{204, 128, 230, 255}, {128, 204, 230, 255}});
    if (tangents) {
      gltf.primitive()["attributes"]["TANGENT"] =
          gltf.AddAccessor<float>({1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1}, "VEC4", 4);
    }
    const Vector3d sun = Vector3d(1, -2, -1).normalized();
    const Picture picture = Draw(Viewing(gltf.Save("bumpy.glb"), SunFrom(sun)));
    EXPECT_NEAR(picture.radiance(24, 32).x(), Vector3d(0.6, -0.8, 0).dot(sun), 0.01);
    EXPECT_NEAR(picture.radiance(40, 32).x(), Vector3d(0, -0.8, 0.6).dot(sun), 0.01);
    const Picture mirrored = Draw(Viewing("bumpy.glb", SunFrom(sun), ", 'scale': [-1, 1, 1]"));
    EXPECT_NEAR(mirrored.radiance(40, 32).x(), Vector3d(-0.6, -0.8, 0).dot(sun), 0.01);
    EXPECT_NEAR(mirrored.radiance(24, 32).x(), Vector3d(0, -0.8, 0.6).dot(sun), 0.01);
  }
}

TEST(Gltf, RoughnessIsGreenAndMetallicIsBlue) {
  Gltf textured;
  textured.material()["pbrMetallicRoughness"] = {
      {"metallicRoughnessTexture", textured.AddTexture("finish.png", 1, {{9, 102, 204, 255}})}};
  Gltf plain;
  plain.material()["pbrMetallicRoughness"] = {{"roughnessFactor", 0.4}, {"metallicFactor", 0.8}};
  const Vector3d expected = Draw(Viewing(plain.Save("plain.glb"))).middle();
  EXPECT_GT(expected.x(), 5);  // A highlight, which depends strongly on both.
  EXPECT_LT(RelativeError(Draw(Viewing(textured.Save("textured.glb"))).middle(), expected), 0.002);
}

TEST(Gltf, OcclusionDimsOnlyIndirectLightAndEmissionAdds) {
  Gltf gltf;
  gltf.primitive()["attributes"]["TEXCOORD_1"] =
      gltf.AddAccessor<float>(std::vector<float>(8, 0.75), "VEC2", 2);
  gltf.material()["occlusionTexture"] =
      gltf.AddTexture("occlusion.png", 2, {kWhite, {51, 255, 255, 255}});
  gltf.material()["occlusionTexture"].update({{"strength", 0.5}, {"texCoord", 1}});
  gltf.material()["emissiveTexture"] = gltf.AddTexture("glow.png", 1, {{137, 0, 255, 255}});
  gltf.material()["emissiveFactor"] = {1, 1, 0.5};
  const Picture picture = Draw(Viewing(
      gltf.Save("glowing.glb"), SunFrom({0, -1, 0}) + ", 'environment': {'color': [1, 1, 1]}"));
  EXPECT_LT(
      RelativeError(picture.radiance(20, 32), Vector3d::Constant(1 + 0.6) + Vector3d(0.25, 0, 0.5)),
      0.003);
}

TEST(Gltf, AlphaModesIgnoreCutOrBlend) {
  for (const auto& [mode, faint, dense] :
       {std::tuple{"OPAQUE", 1.0, 1.0}, {"MASK", 0.0, 1.0}, {"BLEND", 0.2, 0.4}}) {
    Gltf gltf;
    gltf.material().update({{"alphaMode", mode}, {"alphaCutoff", 0.3}});
    gltf.material()["pbrMetallicRoughness"]["baseColorTexture"] =
        gltf.AddTexture("alpha.png", 2, {{255, 255, 255, 51}, {255, 255, 255, 102}});
    const Picture picture = Draw(Viewing(gltf.Save("alpha.glb")));
    EXPECT_NEAR(picture.radiance(24, 32).x(), faint, 0.003) << mode;
    EXPECT_NEAR(picture.radiance(40, 32).x(), dense, 0.003) << mode;
    EXPECT_EQ(picture.label(24, 32), faint > 0 ? 1 : 0) << mode;
  }
}

TEST(Gltf, StripsFansAndSparseAccessorsMakeTheSameSquare) {
  const std::string expected = Draw(Viewing(Gltf().Save("list.glb"))).frame().images(3).data();
  for (const auto& [mode, corners] :
       {std::pair{5, std::vector<uint8_t>{0, 2, 1, 3}}, {6, {0, 2, 3, 1}}}) {
    Gltf gltf;
    gltf.primitive().update({{"mode", mode}, {"indices", gltf.AddAccessor(corners, "SCALAR", 1)}});
    gltf.json["accessors"][0].erase("bufferView");
    gltf.json["accessors"][0]["sparse"] = {
        {"count", 4},
        {"values", {{"bufferView", 0}}},
        {"indices", {{"bufferView", gltf.AddView({"\0\1\2\3", 4})}, {"componentType", 5121}}}};
    EXPECT_TRUE(Draw(Viewing(gltf.Save("mode.glb"))).frame().images(3).data() == expected) << mode;
  }
}

TEST(Gltf, AnEditedTextureIsNeverStale) {
  const std::string scene = Viewing(Quadrants("edited.png").Save("edited.gltf"));
  const client::Session still_open = TheClient().Open(SceneOf(scene));
  SavePng("edited.png", 1, {kBlue});
  EXPECT_THAT(Draw(scene).color(24, 24), ElementsAre(0, 0, 255));
}

TEST(Gltf, AnOptionalExtensionThatIsNotDrawnIsAWarning) {
  Gltf gltf;
  gltf.json["extensionsUsed"] = {"KHR_materials_dispersion"};
  EXPECT_THAT(TheClient().Open(SceneOf(Viewing(gltf.Save("sheen.glb")))).opened().warnings(),
              ElementsAre("'sheen.glb': the extension 'KHR_materials_dispersion' is ignored"));
}

TEST(Gltf, AFaultIsRefusedWithItsPlace) {
  const std::vector<std::tuple<const char*, Json, const char*>> faults{
      {"/accessors/0/count", 5,
       "POSITION: accessors[0]: it ends at byte 60 of bufferViews[0], which has 48"},
      {"/accessors/1/count", 3, "NORMAL has 3 vertices, but POSITION has 4"},
      {"/accessors/3/bufferView", 1,
       "meshes[0].primitives[0]: index 5 is 16256, but there are 4 vertices"},
      {"/bufferViews/0/byteOffset", 9999, "bufferViews[0] ends at byte 10047"},
      {"/nodes/0/children", {0}, "nodes[0] has two parents, or is its own ancestor"},
      {"/nodes/0/mesh", 4294967296, "nodes[0].mesh is 4294967296"},
      {"/nodes/0/mesh", 3, "nodes[0]: it refers to meshes[3], but there are 1"},
      {"/nodes/0/matrix", {1, 2}, "nodes[0]: matrix has 2 numbers"},
      {"/meshes/0/primitives/0/material", 8, "it refers to materials[8]"},
      {"/images/0/uri", "absent.png", "images[0] 'absent.png': cannot read it: No such file"},
      {"/images/0/uri", "secret.txt", "images[0] 'secret.txt': cannot read it: only models"},
      {"/images/0/uri", "faulty.gltf.bin",
       "it is not a PNG, JPEG, WebP, TGA, Radiance HDR or EXR image"},
      {"/extensionsRequired",
       {"KHR_materials_dispersion"},
       "requires the extension 'KHR_materials_dispersion'"},
      {"/asset/version", "1.0", "only glTF 2 is read"}};
  WriteFile("secret.txt", "not for the server");
  for (const auto& [pointer, value, message] : faults) {
    Gltf gltf = Quadrants("fine.png");
    gltf.json[Json::json_pointer(pointer)] = value;
    const std::string error = ErrorOf([&] { Draw(Viewing(gltf.Save("faulty.gltf"))); });
    EXPECT_THAT(error, HasSubstr("objects[0].model 'faulty.gltf': "));
    EXPECT_THAT(error, HasSubstr(message));
  }
}

TEST(Import, EveryCutOfABinaryFileIsRefused) {
  Random random(8);
  const std::string hdr = SaveHdr("whole.hdr", 16, [](const Vector3d& d) { return d.cwiseAbs(); });
  for (const std::string& name :
       {Gltf().Save("whole.glb"), hdr, SavePng("whole.png", 2, {kRed, kBlue})}) {
    const std::string bytes = ReadFile(name);
    for (int trial = 0; trial < 10; ++trial) {
      // A PNG's last 16 bytes hold no pixels.
      const auto length =
          static_cast<size_t>(random.Between(0, static_cast<double>(bytes.size() - 16)));
      WriteFile("cut-" + name, bytes.substr(0, length));
      const std::string scene = name.ends_with(".glb")
                                    ? Viewing("cut-" + name)
                                    : J("{'environment': {'map': 'cut-$'}}", name);
      EXPECT_THAT(ErrorOf([&] { TheClient().Open(SceneOf(scene)); }),
                  HasSubstr("'cut-" + name + "': "))
          << length;
    }
  }
}

TEST(Import, APreparedFileThatWasCutIsMadeAgain) {
  const std::string scene = Viewing(Quadrants("again.png").Save("again.glb"));
  ExpectQuadrants(Draw(scene));
  for (const auto& entry : std::filesystem::recursive_directory_iterator("cache/prepared")) {
    if (entry.is_regular_file() && entry.file_size() < 10000)
      WriteFile(entry.path(), ReadFile(entry.path()).substr(0, 50));
  }
  ExpectQuadrants(Draw(scene));
}

}  // namespace
}  // namespace farlight::test
