#include "renderer/raster/raster_engine.h"

#include "renderer/import/shapes.h"
#include "renderer/raster/draw_list.h"
#include "renderer/scene/scene.h"
#include "tests/support/studio.h"

namespace farlight::test {
namespace {

DeviceInfo TheDevice() { return ChooseDevices(gl::ThisMachine(), {}).front(); }

struct Moment {
  std::shared_ptr<const Snapshot> snapshot;
  View view;
};

// Things, lights, the camera and the settings change now and then, and sometimes nothing does.
std::vector<Moment> RandomHistory(unsigned seed, int steps) {
  Random random(seed);
  const auto anywhere = [&](double z) {
    return Eigen::Isometry3d(Eigen::Translation3d(random.Point(-1, 1) + Vector3d(0, 0, z)) *
                             Eigen::AngleAxisd(random.Between(-0.3, 0.3), random.Direction()));
  };
  Scene scene;
  Scene::Edit edit(scene);
  edit.Add("wall",
           {Object{MakePlane({20, 20})}, "", Eigen::Isometry3d(Eigen::Translation3d(0, 0, 5.5))});
  for (uint32_t i = 0; i < 6; ++i) {
    const MaterialOverride material{.opacity = i % 3 == 1 ? 0.6f : 1,
                                    .emissive = {{0, 0, i == 2 ? 0.3f : 0}}};
    edit.Add(
        Text(i),
        {Object{
             i % 2 == 0 ? MakeBox({0.5, 0.3, 0.4}) : MakeCapsule(0.2, 0.4), {1, 1, 1}, i, material},
         "", anywhere(4)});
  }
  edit.Add("6", {Light{LightKind::kDirectional}, "", anywhere(0)});
  edit.Add("7",
           {Light{.kind = LightKind::kSpot, .cone_rad = 0.7, .intensity = 9}, "", anywhere(0)});
  edit.Add("8", {Light{.kind = LightKind::kPoint, .intensity = 9}, "", anywhere(2)});
  edit.Commit();

  std::vector<Moment> history;
  View view{.camera = {.size = {161, 119}}};
  for (int step = 0; step < steps; ++step) {
    const auto event = static_cast<int>(random.engine()() % 24);
    const int node = step == 2 ? 5 : event < 3 ? 6 + event : event % 3;
    if (event < 15) edit.Move(Text(node), anywhere(node < 6 ? 4 : 0));
    if (event == 15)
      edit.SetEnvironment(Environment{.color = random.Point(0, 0.3), .skybox = step % 2 == 0});
    if (event == 16) view.settings.exposure = random.Between(0.5, 2);
    if (event == 17) view.settings.quality = static_cast<Quality>(step % 3);
    if (event == 18 || event == 19) view.world_from_camera = anywhere(0);
    edit.Commit();
    history.push_back({scene.TakeSnapshot(), view});
  }
  return history;
}

std::string BytesOf(const Image& image) {
  return {image.samples<char>(), image.size.area() * BytesPerPixel(image.format)};
}

Layers DrawOn(Engine& engine, const Snapshot& snapshot, const View& view) {
  const DrawRequest request{
      view, kHitLayers | std::bitset<kLayerCount>(1 << kColorLayer | 1 << kLightLayer)};
  return engine.Submit(snapshot, {&request, 1})->Finish().at(0);
}

TEST(RasterEngine, ACacheNeverChangesAFrame) {
  std::vector<Moment> history = RandomHistory(14, 100);
  for (const size_t again : {0, 50, 0, 99, 98, 99}) history.push_back(history[again]);
  const std::unique_ptr<Engine> engine = MakeRasterEngine(TheDevice());
  std::vector<std::array<std::string, kLayerCount>> warm(history.size());
  for (size_t i = 0; i < history.size(); ++i) {
    const Layers images = DrawOn(*engine, *history[i].snapshot, history[i].view);
    std::transform(images.begin(), images.end(), warm[i].begin(), BytesOf);
  }
  EXPECT_GT(std::set(warm.begin(), warm.end()).size(), 60);
  for (size_t i = 0; i < history.size(); ++i) {
    Snapshot at_rest = *history[i].snapshot;
    for (NodeState& node : at_rest.nodes) node.restless = false;
    engine->DropCaches();
    const Layers cold = DrawOn(*engine, at_rest, history[i].view);
    for (int layer = 0; layer < kLayerCount; ++layer) {
      ASSERT_TRUE(BytesOf(cold[layer]) == warm[i][layer]) << "step " << i << ", layer " << layer;
    }
  }
}

TEST(RasterEngine, DrawCallsDoNotGrowWithInstancesOfAnySizeOrColour) {
  Random random(19);
  Scene scene;
  Scene::Edit edit(scene);
  for (int i = 0; i < 3000; ++i) {
    const MaterialOverride material{.roughness = random.Between(0, 1),
                                    .emissive = {{0, 0, static_cast<float>(i)}}};
    edit.Add(
        Text(i),
        {Object{MakeBox(random.Point(0.1, 1)), {1, 1, 1}, static_cast<uint32_t>(i), material}, "",
         Eigen::Isometry3d(Eigen::Translation3d(random.Point(-5, 5) + Vector3d(0, 0, 30)))});
  }
  edit.Commit();
  const auto snapshot = scene.TakeSnapshot();
  const auto styles = raster::StyleSurfaces(*snapshot->contents);
  const auto drawables = raster::PlaceSurfaces(*snapshot, styles);
  const raster::Frustum frustum = raster::CameraFrustum({}, Eigen::Isometry3d::Identity());
  const auto visible = Cull(frustum, drawables);
  EXPECT_EQ(visible.size(), 3000);
  EXPECT_EQ(raster::DrawList(frustum, visible, raster::Purpose::kShading, 0.25).draw_calls(), 1);
}

}  // namespace
}  // namespace farlight::test
