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

TEST(Repeatable, SessionsSideBySideMatchTheirSerialFrames) {
  Random random(13);
  const v1::Scene scene = Room(Clutter(random));
  const auto run = [&](int seed) {
    Random own(seed);
    client::Session session = TheClient().Open(scene);
    std::string frames;
    for (int step = 0; step < 6; ++step)
      frames +=
          Draw(session, J("{'poses': {'thing0': {'position': $}}}", own.Point(-1, 1))).Bytes();
    return frames;
  };
  std::vector<std::string> together(8);
  {
    std::vector<std::jthread> threads(together.size());
    for (int i = 0; i < 8; ++i) threads[i] = std::jthread([&, i] { together[i] = run(i); });
  }
  for (int i = 0; i < 8; ++i) EXPECT_EQ(together[i], run(i));
}

}  // namespace
}  // namespace farlight::test
