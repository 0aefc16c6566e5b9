// Expected values are from each extension's specification.
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "tests/import/quadrants.h"

namespace farlight::test {
namespace {

Json& Require(Gltf& gltf, Json& owner, const std::string& extension) {
  gltf.json["extensionsUsed"].push_back(extension);
  gltf.json["extensionsRequired"].push_back(extension);
  return owner["extensions"][extension];
}

void ExpectRefusal(const std::string& model, const std::string& cause) {
  EXPECT_THAT([&] { Draw(Viewing(model)); }, testing::ThrowsMessage<Error>(HasSubstr(cause)));
}

TEST(GltfExtension, EachTextureFollowsItsOwnTransform) {
  Gltf gltf = Quadrants("turned.png");
  Json& texture = gltf.material()["pbrMetallicRoughness"]["baseColorTexture"];
  gltf.material()["emissiveTexture"] = Json(texture);
  Require(gltf, texture, "KHR_texture_transform") = {{"offset", {0, 1}}, {"rotation", pi / 2}};
  const Picture clockwise = Draw(Viewing(gltf.Save("turned.gltf")));
  EXPECT_THAT(clockwise.color(24, 24), ElementsAre(0, 0, 255));
  EXPECT_THAT(clockwise.color(40, 24), ElementsAre(255, 0, 0));
  EXPECT_THAT(clockwise.color(40, 40), ElementsAre(0, 255, 0));

  gltf.material()["emissiveFactor"] = {1, 1, 1};
  EXPECT_THAT(Draw(Viewing(gltf.Save("glowing.gltf"))).color(24, 24), ElementsAre(255, 0, 255));
}

TEST(GltfExtension, InstancesAreScaledTurnedAndMovedInsideTheirNode) {
  Gltf gltf;
  const float half = std::sqrt(0.5f);
  const Json attributes{
      {"TRANSLATION", gltf.AddAccessor<float>({-1, 0, 0, 1, 0, 0}, "VEC3", 3)},
      {"ROTATION", gltf.AddAccessor<float>({0, 0, 0, 1, 0, 0, half, half}, "VEC4", 4)},
      {"SCALE", gltf.AddAccessor<float>({1, 0.5, 1, 1, 0.5, 1}, "VEC3", 3)}};
  gltf.json["nodes"][0]["scale"] = {0.5, 0.5, 0.5};
  Require(gltf, gltf.json["nodes"][0], "EXT_mesh_gpu_instancing")["attributes"] = attributes;
  const Picture picture = Draw(Viewing(gltf.Save("instances.glb")));
  picture.ForEachPixel([&](int x, int y) {
    const auto within = [&](double middle, int wide, int high) {
      return std::abs(x - middle) < wide && std::abs(y - 31.5) < high;
    };
    ASSERT_EQ(picture.label(x, y) == 1, within(15.5, 8, 4) || within(47.5, 4, 8));
  });
}

TEST(GltfExtension, MeshoptIsUnpackedAndRefusedIfCut) {
  Gltf gltf = Quadrants("meshopt.png");
  std::vector<uint8_t> packed(meshopt_encodeVertexBufferBound(4, 12));
  packed.resize(
      meshopt_encodeVertexBuffer(packed.data(), packed.size(), gltf.buffer.data(), 4, 12));
  gltf.buffer.replace(0, 48, 48, '\0');
  const int view = gltf.AddView(std::string(packed.begin(), packed.end()));
  Json& extension = Require(gltf, gltf.json["bufferViews"][0], "EXT_meshopt_compression");
  extension = gltf.json["bufferViews"][view];
  extension.update({{"byteStride", 12}, {"count", 4}, {"mode", "ATTRIBUTES"}});
  ExpectQuadrants(Draw(Viewing(gltf.Save("meshopt.gltf"))));
  extension["byteLength"] = packed.size() - 1;
  ExpectRefusal(gltf.Save("cut.gltf"), "bufferViews[0]: its meshopt data is damaged");
}

TEST(GltfExtension, DracoIsUnpackedAndRefusedIfCut) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(2);
  const int position =
      builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const int uv = builder.AddAttribute(draco::GeometryAttribute::TEX_COORD, 2, draco::DT_FLOAT32);
  Gltf gltf = Quadrants("draco.png");
  for (const auto& [attribute, start, size] :
       {std::array{position, 0, 12}, std::array{uv, 96, 8}}) {
    const char* first = &gltf.buffer[start];
    const ptrdiff_t step = size;
    builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(0), first, first + 2 * step,
                                      first + 3 * step);
    builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(1), first, first + 3 * step,
                                      first + step);
  }
  draco::EncoderBuffer packed;
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
  for (Json& accessor : gltf.json["accessors"]) accessor.erase("bufferView");
  gltf.primitive()["attributes"].erase("NORMAL");
  const int view = gltf.AddView({packed.data(), packed.size()});
  Require(gltf, gltf.primitive(), "KHR_draco_mesh_compression") = {
      {"bufferView", view}, {"attributes", {{"POSITION", position}, {"TEXCOORD_0", uv}}}};
  ExpectQuadrants(Draw(Viewing(gltf.Save("draco.gltf"))));
  gltf.json["bufferViews"][view]["byteLength"] = packed.size() / 2;
  ExpectRefusal(gltf.Save("cut.gltf"), "meshes[0].primitives[0]: its Draco data is damaged");
}

TEST(GltfExtension, GlassIsClearWhereItsTextureIsNoMetal) {
  Gltf gltf;
  gltf.material()["pbrMetallicRoughness"] = {
      {"metallicRoughnessTexture", gltf.AddTexture("metal.png", 2, {{0, 0, 0, 255}, kBlue})}};
  Require(gltf, gltf.material(), "KHR_materials_transmission")["transmissionFactor"] = 1;
  for (const char* engine : {"raster", "path"}) {
    const Picture picture = Draw(J(R"({'objects': [{'name': 'pane', 'model': '$'},
        {'name': 'wall', 'plane': {'size': [9, 9]}, 'material': {'unlit': true}, 'pose': {'position': [0, 2, 0], 'rpy_deg': [90, 0, 0]}}],
        'environment': {'color': [0, 0, 0]}, 'settings': {'engine': '$', 'samples': 256},
        'cameras': [{'name': 'c', 'width': 8, 'height': 8, 'fov_y_deg': 20, 'pose': {'position': [0, -2, 0], 'look_at': [0, 0, 0]}}]})",
                                   gltf.Save("half_metal.gltf"), engine));
    EXPECT_NEAR(picture.radiance(1, 4).x(), 0.923, 0.01) << engine;
    EXPECT_NEAR(picture.radiance(6, 4).x(), 0, 0.01) << engine;
  }
}

// At index 2 a face reflects R = 1/9, and n faces in a row pass (1 - R) / (1 + (n - 1) R).
TEST(GltfExtension, GlassIsTwoSheetsUnlessItHasAVolume) {
  Gltf gltf;
  std::vector<float> corners;
  for (const int i : {0, 1, 2, 3, 4, 5, 6, 7})
    corners.insert(corners.end(), {i & 4 ? 1.f : -1.f, i & 2 ? 1.f : -1.f, i & 1 ? 0.5f : -0.5f});
  const int positions = gltf.AddAccessor(corners, "VEC3", 3);
  const int indices =
      gltf.AddAccessor<uint16_t>({0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1,
                                  2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3},
                                 "SCALAR", 1);
  gltf.primitive() = {
      {"attributes", {{"POSITION", positions}}}, {"indices", indices}, {"material", 0}};
  gltf.material()["pbrMetallicRoughness"]["roughnessFactor"] = 0;
  gltf.material()["doubleSided"] = true;
  Require(gltf, gltf.material(), "KHR_materials_transmission")["transmissionFactor"] = 1;
  Require(gltf, gltf.material(), "KHR_materials_ior")["ior"] = 2;
  const auto seen = [&](const std::string& name) {
    return Draw(J(R"({'objects': [{'name': 'glass', 'model': '$'},
        {'name': 'wall', 'plane': {'size': [9, 9]}, 'material': {'unlit': true}, 'pose': {'position': [0, 2, 0], 'rpy_deg': [90, 0, 0]}}],
        'environment': {'color': [0, 0, 0]}, 'settings': {'engine': 'path', 'samples': 4096, 'max_bounces': 30},
        'cameras': [{'name': 'c', 'width': 2, 'height': 2, 'fov_y_deg': 1, 'pose': {'position': [0, -2, 0], 'look_at': [0, 0, 0]}}]})",
                  gltf.Save(name)))
        .middle();
  };
  EXPECT_NEAR(seen("sheets.glb").x(), 2.0 / 3, 0.01);
  Require(gltf, gltf.material(), "KHR_materials_volume") = {
      {"thicknessFactor", 1}, {"attenuationDistance", 0.5}, {"attenuationColor", {1, 0.5, 1}}};
  const Vector3d solid = seen("solid.glb");
  EXPECT_NEAR(solid.x(), 0.8, 0.01);
  EXPECT_NEAR(solid.y(), 0.25 * 64 / 81, 0.01);
}

}  // namespace
}  // namespace farlight::test
