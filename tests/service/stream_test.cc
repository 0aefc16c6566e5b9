#include <thread>

#include "renderer/core/files.h"
#include "tests/support/fixtures.h"

namespace farlight::test {
namespace {

constexpr const char* kWall =
    R"({'objects': [{'name': 'wall', 'plane': {'size': [99, 99]}, 'pose': {'position': [0, 0, 1]}}],
    'cameras': [{'name': 'main', 'width': 8, 'height': 8}]})";

std::string WallAt(double z) { return J("{'poses': {'wall': {'position': [0, 0, $]}}}", z); }

TEST(Step, EachPipelinedReplyHasItsOwnSequenceAndDepth) {
  client::Session session = TheClient().Open(SceneOf(kWall));
  uint64_t sent = 0;
  for (uint64_t i = 0; i < 1000; ++i) {
    for (; sent < 1000 && session.in_flight() < client::Session::kMaxInFlight; ++sent) {
      v1::StepRequest step = StepOf(WallAt(sent % 2 == 0 ? 2 : 1));
      step.set_sequence(sent);
      step.set_time(0.5 * static_cast<double>(sent));
      session.Send(step);
    }
    const v1::Rendering reply = session.Receive();
    ASSERT_EQ(reply.sequence(), i);
    ASSERT_EQ(reply.time(), 0.5 * static_cast<double>(i));
    ASSERT_EQ(reply.scene_version(), i + 2);
    ASSERT_EQ(Picture(reply).depth(3, 3), i % 2 == 0 ? 2 : 1);
  }
}

TEST(Step, AFailureInThePipelineCostsOnlyItsOwnReply) {
  client::Session session = TheClient().Open(SceneOf(kWall));
  for (const std::string& edit : {WallAt(2), std::string("{'remove': ['ghost']}"), WallAt(3)})
    session.Send(StepOf(edit));
  EXPECT_EQ(Picture(session.Receive()).depth(0, 0), 2);
  EXPECT_THAT(ErrorOf([&] { session.Receive(); }), HasSubstr("'ghost'"));
  EXPECT_EQ(Picture(session.Receive()).depth(0, 0), 3);
}

TEST(Step, ADefaultClientSends100MbAndReceivesFullHd) {
  Gltf gltf;
  gltf.AddView(std::string(100'000'000, 'x'));  // NOLINT(bugprone-string-constructor)
  const Picture picture = Draw(J(R"({'objects': [{'name': 'big', 'model': '$', 'scale': [9, 9, 9]}],
      'cameras': [{'name': 'main', 'width': 1920, 'height': 1080, 'pose': {'position': [0, -2, 0], 'look_at': [0, 0, 0]}}]})",
                                 gltf.Save("big.glb")));
  EXPECT_EQ(picture.frame().images(0).data().size(), 6'220'800);
  picture.ForEachPixel([&](int x, int y) { ASSERT_FLOAT_EQ(picture.depth(x, y), 2); });
}

TEST(Step, EveryCameraSeesOneVersionAndAViewChangesNoScene) {
  client::Session session = TheClient().Open(SceneOf(kWall));
  v1::StepRequest step = StepOf(
      R"({'add': {'cameras': [{'name': 'back', 'intrinsics': {'fx': 500, 'fy': 500, 'cx': 319.5, 'cy': 239.5},
      'pose': {'position': [0, 0, -1]}}]}})");
  step.mutable_views(0)->mutable_camera_change()->set_width(320);
  step.mutable_views(0)->mutable_camera_change()->set_height(240);
  const v1::Rendering both = session.Step(step);
  ASSERT_EQ(both.frames_size(), 2);
  EXPECT_EQ(Picture(both).depth(0, 0), 2);
  EXPECT_EQ(both.frames(0).intrinsics().fx(), 250);
  EXPECT_EQ(both.frames(0).intrinsics().cx(), 159.5);
  EXPECT_EQ(both.frames(1).camera(), "main");
  EXPECT_EQ(Draw(session).width(), 640);
}

TEST(Watch, RedrawsWhenTheSceneChangesAndEndsWithTheSession) {
  auto session = std::make_unique<client::Session>(TheClient().Open(SceneOf(kWall)));
  client::Watcher watcher = session->Watch();
  watcher.Show(StepOf().views(0));
  EXPECT_EQ(Picture(watcher.Next().value()).depth(0, 0), 1);
  session->Update(EditOf(WallAt(4)));
  EXPECT_EQ(Picture(watcher.Next().value()).depth(0, 0), 4);
  v1::View bad;
  bad.add_outputs("colour");
  watcher.Show(bad);
  EXPECT_THAT(ErrorOf([&] { watcher.Next(); }), HasSubstr("did you mean 'color'?"));
  session.reset();
  EXPECT_FALSE(watcher.Next());
}

TEST(Watch, AReaderThatFallsBehindSkipsToTheNewestView) {
  client::Session session = TheClient().Open(SceneOf(kWall));
  client::Watcher watcher = session.Watch();
  v1::View view = StepOf().views(0);
  uint64_t last = 0;
  for (int i = 1; i <= 200; ++i) {
    *view.mutable_camera_change() =
        SceneOf(J("{'cameras': [{'pose': {'position': [0, 0, $]}}]}", -0.01 * i)).cameras(0);
    last = watcher.Show(view);
  }
  std::vector<v1::Rendering> seen{watcher.Next().value()};
  while (seen.back().sequence() != last) {
    seen.push_back(watcher.Next().value());
    ASSERT_GT(seen.back().sequence(), seen[seen.size() - 2].sequence());
  }
  EXPECT_LE(seen.size(), 3);
  EXPECT_FLOAT_EQ(Picture(seen.back()).depth(0, 0), 3);
  EXPECT_EQ(Draw(session).depth(0, 0), 1);
}

TEST(Server, SaysWhatDrawsAndCountsItsSessions) {
  const v1::ServerInfo before = TheClient().Info();
  EXPECT_EQ(before.gpu(), !before.renderer().contains("llvmpipe"));
  EXPECT_THAT(before.gl_version(), testing::StartsWith("4."));
  {
    const client::Session session = TheClient().Open(SceneOf(kWall));
    EXPECT_EQ(TheClient().Info().open_sessions(), before.open_sessions() + 1);
  }
  EXPECT_EQ(TheClient().Info().open_sessions(), before.open_sessions());
}

TEST(Server, ASecondOneCannotTakeThePort) {
  EXPECT_EQ(ErrorOf([] { Server({.grpc_address = TheAddress(), .cache_folder = "cache"}); }),
            "cannot listen for gRPC on " + TheAddress() + ": Address already in use");
  EXPECT_EQ(Draw(kWall).depth(0, 0), 1);
}

TEST(Server, AnImporterThatCannotRunCostsOnlyItsRequest) {
  Server server({.cache_folder = "other-cache", .program = "/bin/false"});
  const client::Client client(server.InProcessChannel());
  const std::string scene =
      J("{'objects': [{'name': 'a', 'model': '$'}]}", Gltf().Save("fine.glb"));
  EXPECT_THAT(ErrorOf([&] { client.Open(SceneOf(scene)); }),
              HasSubstr("'fine.glb': the importer ended without a result"));
  client::Session session = client.Open(SceneOf(kWall));
  EXPECT_EQ(Draw(session).depth(0, 0), 1);
}

}  // namespace
}  // namespace farlight::test
