// A frame is a function of the scene and the view alone.
#include <thread>

#include "tests/support/studio.h"

namespace farlight::test {
namespace {

std::vector<std::string> Clutter(Random& random) {
  // The mat and the floor are coplanar.
  std::vector<std::string> objects{"{'name': 'floor', 'plane': {'size': [9, 9]}, 'label': 1}",
                                   "{'name': 'mat', 'plane': {'size': [2, 2]}, 'label': 2, "
                                   "'material': {'base_color': [1, 0, 0]}}"};
  for (int i = 0; i < 8; ++i) {
    objects.push_back(
        J("{'name': 'thing$', $, 'label': $, 'material': {'base_color': [0, 0.5, 1, $]}, 'pose': "
          "{'position': $}}",
          i, i % 2 == 0 ? "'sphere': {'radius': 0.2}" : "'box': {'size': [0.3, 0.2, 0.4]}", i + 3,
          i < 6 ? 1 : 0.6, random.Point(-1, 1)));
  }
  return objects;
}

v1::Scene Room(const std::vector<std::string>& objects) {
  return SceneOf(J(R"({'objects': [$], 'lights': [
      {'name': 'sun', 'directional': {}, 'pose': {'direction': [1, 2, -3]}},
      {'name': 'spot', 'spot': {'cone_deg': 50}, 'intensity': 9, 'pose': {'position': [1, 0, 3], 'look_at': [0, 0, 0]}},
      {'name': 'bulb', 'point': {}, 'intensity': 3, 'pose': {'position': [-1, 0, 2]}}],
      'cameras': [{'name': 'main', 'width': 160, 'height': 120, 'pose': {'position': [0, -3, 2], 'look_at': [0, 0, 0]}}]})",
                   fmt::format("{}", fmt::join(objects, ","))));
}

TEST(Repeatable, TheOrderOfAddingDoesNotMatter) {
  Random random(11);
  std::vector<std::string> objects = Clutter(random);
  client::Session first = TheClient().Open(Room(objects));
  std::shuffle(objects.begin(), objects.end(), random.engine());
  client::Session second = TheClient().Open(Room({}));
  for (const std::string& object : objects)
    second.Update(EditOf(J("{'add': {'objects': [$]}}", object)));
  EXPECT_EQ(Draw(first).Bytes(), Draw(second).Bytes());
}

TEST(Repeatable, SessionsDoNotTouchOneAnother) {
  Random random(12);
  const v1::Scene scene = Room(Clutter(random));
  std::string expected;
  {
    auto a = std::make_unique<client::Session>(TheClient().Open(scene));
    client::Session b = TheClient().Open(scene);
    expected = Draw(b).Bytes();
    EXPECT_NE(Draw(*a, "{'remove': ['mat']}").Bytes(), expected);
    a.reset();
    EXPECT_EQ(Draw(b).Bytes(), expected);
  }
  client::Session reopened = TheClient().Open(scene);
  EXPECT_EQ(Draw(reopened).Bytes(), expected);
}

// Each session takes its steps in turns of a hundred, and each turn is on a new thread.
TEST(Repeatable, SixteenSessionsSideBySideMatchTheirSerialFrames) {
  constexpr int kSessions = 16;
  constexpr int kSteps = 1000;
  constexpr int kPlaces = 37;
  Random random(13);
  v1::Scene scene = Room(Clutter(random));
  scene.mutable_cameras(0)->set_width(24);
  scene.mutable_cameras(0)->set_height(18);
  scene.mutable_lights()->DeleteSubrange(1, 2);
  scene.mutable_objects()->DeleteSubrange(3, 7);
  std::vector<v1::StepRequest> steps;
  std::vector<std::string> serial;
  client::Session alone = TheClient().Open(scene);
  for (int i = 0; i < kPlaces; ++i) {
    steps.push_back(StepOf(J("{'poses': {'thing0': {'position': $}}}", random.Point(0, 1).eval())));
    serial.push_back(Picture(alone.Step(steps.back())).Bytes());
  }
  ASSERT_EQ(std::set(serial.begin(), serial.end()).size(), kPlaces);

  std::vector<client::Session> sessions;
  sessions.reserve(kSessions);
  for (int i = 0; i < kSessions; ++i) sessions.push_back(TheClient().Open(scene));
  for (int first = 0; first < kSteps; first += 100) {
    std::vector<std::jthread> threads(kSessions);
    for (int i = 0; i < kSessions; ++i) {
      threads[i] = std::jthread([&, i] {
        for (int step = first; step < first + 100; ++step) {
          const int place = (step * (i + 1)) % kPlaces;
          ASSERT_EQ(Picture(sessions[i].Step(steps[place])).Bytes(), serial[place]);
        }
      });
    }
  }
}

TEST(Repeatable, MovingThirtyBodiesTakesUnderFourKilobytes) {
  Random random(20);
  v1::StepRequest step = StepOf();
  step.set_session(std::string(32, 'a'));
  for (int i = 0; i < 30; ++i) {
    const Vector3d axis = random.Direction();
    step.mutable_edit()->MergeFrom(
        EditOf(J("{'poses': {'robot/left_arm/link_$': {'position': $, 'quaternion': {'w': 0.3, "
                 "'x': $, 'y': $, 'z': $}}}}",
                 i, random.Point(-1, 1), axis.x(), axis.y(), axis.z())));
  }
  EXPECT_EQ(step.edit().poses_size(), 30);
  EXPECT_LT(step.ByteSizeLong(), 4000);
}

}  // namespace
}  // namespace farlight::test
