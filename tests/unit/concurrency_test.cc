// The session and stream logic from many threads, with no transport and no driver, so that
// ThreadSanitizer sees all that happens. Each frame's depth tells which scene it was drawn from.
#include <cstring>
#include <thread>

#include "server/service/streams.h"
#include "tests/support/studio.h"

namespace farlight::test {
namespace {

// It fills the frame with the sum of the nodes' heights.
class Adder : public Engine {
  struct Drawn : PendingFrames {
    std::vector<Layers> Finish() override { return frames; }
    std::vector<Layers> frames;
  };

  std::unique_ptr<PendingFrames> Submit(const Snapshot& snapshot,
                                        std::span<const DrawRequest> requests) override {
    float sum = 0;
    for (const auto& node : snapshot.nodes)
      sum += static_cast<float>(node.world_from_node.translation().z());
    auto drawn = std::make_unique<Drawn>();
    for (const DrawRequest& request : requests) {
      const Extent size = request.view.camera.size;
      std::fill_n(
          drawn->frames.emplace_back()[kDepthLayer].Allocate<float>(size, PixelFormat::kR32f),
          size.area(), sum);
    }
    return drawn;
  }
  void CollectGarbage() override {}
  void DropCaches() override {}
  bool lending() const override { return false; }
};

float DepthOf(const v1::Rendering& rendering) {
  float depth = 0;
  std::memcpy(&depth, rendering.frames(0).images(0).data().data(), sizeof(depth));
  return depth;
}

class Threads : public testing::Test {
 protected:
  Threads() {
    workers_.Add(
        std::make_unique<RenderWorker>(DeviceInfo(), [] { return std::make_unique<Adder>(); }));
  }

  std::string Open() {
    v1::OpenSessionRequest request;
    request.mutable_scene()->set_json(
        J("{'objects': [{'name': 'a'}, {'name': 'b'}], 'cameras': [{'name': 'main', 'width': 1, "
          "'height': 1}]}"));
    return OpenSession(backend_, request, [] { return true; }).session();
  }

  // Each step moves two things, to heights that add up to a number of its own. A fifth are bad.
  void Drive(const std::string& session, int client, int steps) {
    Random random(client);
    const auto sum = [&](uint64_t sequence) {
      return static_cast<float>(1 + client * 10'000 + sequence);
    };
    std::atomic<int> asked = 0;
    int answered = 0;
    uint64_t version = 0;
    const auto read = [&](v1::StepRequest& request) {
      if (asked == steps) return false;
      request.Clear();
      request.set_session(session);
      request.set_sequence(asked++);
      request.add_views()->add_outputs("depth");
      const int part = static_cast<int>(random.Between(1e5, 1e6));
      request.set_edit_json(
          J("{'poses': {'a': {'position': [0, 0, $]}, '$': {'position': [0, 0, $]}}}", part,
            request.sequence() % 5 == 4 ? "c" : "b",
            sum(request.sequence()) - static_cast<float>(part)));
      return true;
    };
    const auto write = [&](const v1::Rendering& rendering) {
      EXPECT_EQ(rendering.sequence(), answered++);
      if (rendering.error().code() == static_cast<int>(ErrorCode::kNotFound)) return true;
      EXPECT_EQ(rendering.has_error(), rendering.sequence() % 5 == 4);
      if (rendering.has_error()) return true;
      EXPECT_GT(rendering.scene_version(), std::exchange(version, rendering.scene_version()));
      EXPECT_EQ(DepthOf(rendering), sum(rendering.sequence()));
      const std::scoped_lock lock(mutex_);
      EXPECT_TRUE(committed_.emplace(std::pair(session, version), DepthOf(rendering)).second);
      return true;
    };
    ServeSteps(backend_, {read, write, [] {}, [] { return true; }});
    EXPECT_EQ(answered, steps);
  }

  // Until the session closes.
  void Watch(const std::string& session, std::atomic<int>& started) {
    std::mutex mutex;
    std::condition_variable changed;
    int seen = 0;
    int acknowledged = -1;
    bool over = false;
    const auto read = [&](v1::WatchRequest& request) {
      std::unique_lock lock(mutex);
      changed.wait(lock, [&] { return over || seen > acknowledged; });
      request.Clear();
      request.set_session(session);
      if (seen == 0) request.mutable_view()->add_outputs("depth");
      request.set_acknowledged(acknowledged = seen);
      return !over;
    };
    const auto write = [&](const v1::Rendering& rendering) {
      const std::scoped_lock lock(mutex, mutex_);
      if (rendering.scene_version() > 1)
        watched_.emplace(std::pair(session, rendering.scene_version()), DepthOf(rendering));
      if (seen++ == 0) ++started;
      changed.notify_all();
      return true;
    };
    const auto cancel = [&] {
      const std::scoped_lock lock(mutex);
      over = true;
      changed.notify_all();
    };
    ServeWatch(backend_, {read, write, cancel, [] { return true; }});
  }

  DiskCache disk_{"unused"};
  Importer importer_;
  AssetStore assets_{"unused", disk_, importer_};
  WorkerPool workers_;
  Intake intake_{workers_};
  SessionTable sessions_{100};
  Backend backend_{assets_, sessions_, workers_, intake_, SessionTable::Seconds(100)};
  std::mutex mutex_;
  std::map<std::pair<std::string, uint64_t>, float> committed_, watched_;
};

TEST_F(Threads, EachFrameShowsOneCommittedVersionOfItsOwnScene) {
  const std::array sessions{Open(), Open(), Open()};
  {
    std::atomic<int> started = 0;
    std::vector<std::jthread> watchers;
    watchers.reserve(sessions.size());
    for (const std::string& session : sessions)
      watchers.emplace_back([&] { Watch(session, started); });
    while (started < 3) std::this_thread::yield();
    {
      std::array<std::jthread, 8> clients;
      for (int i = 0; i < 8; ++i)
        clients[i] = std::jthread([&, i] { Drive(sessions[i % 3], i, 1250); });
    }
    for (const std::string& session : sessions) sessions_.Close(session);
  }
  EXPECT_EQ(committed_.size(), 8000);
  EXPECT_GT(watched_.size(), 3);
  for (const auto& [version, depth] : watched_) ASSERT_EQ(depth, committed_.at(version));
}

TEST_F(Threads, ASessionThatClosesInMidStreamAnswersEveryStep) {
  for (int i = 0; i < 50; ++i) {
    const std::string session = Open();
    const std::jthread client([&] { Drive(session, i, 40); });
    std::this_thread::sleep_for(std::chrono::microseconds(40 * i));
    sessions_.Close(session);
  }
  EXPECT_TRUE(intake_.WaitUntilIdle({}));
  EXPECT_EQ(sessions_.size(), 0);
}

}  // namespace
}  // namespace farlight::test
