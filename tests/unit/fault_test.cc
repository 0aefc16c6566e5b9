// Faults of the device, which are put in between the worker and the real engine.
#include "renderer/core/flag_limits.h"
#include "renderer/raster/raster_engine.h"
#include "server/schedule/render_worker.h"
#include "server/wire/edit.h"
#include "tests/support/studio.h"

namespace farlight::test {
namespace {

using namespace std::chrono_literals;

class Faulty : public Engine {
 public:
  Faulty(const DeviceInfo& device, const std::function<void()>& fault)
      : real_(MakeRasterEngine(device)), fault_(fault) {}

  std::unique_ptr<PendingFrames> Submit(const Snapshot& snapshot,
                                        std::span<const DrawRequest> requests) override {
    std::unique_ptr<PendingFrames> pending = real_->Submit(snapshot, requests);
    fault_();
    return pending;
  }
  void CollectGarbage() override { real_->CollectGarbage(); }
  void DropCaches() override { real_->DropCaches(); }
  bool lending() const override { return real_->lending(); }

 private:
  std::unique_ptr<Engine> real_;
  const std::function<void()>& fault_;
};

class DeviceFault : public testing::Test {
 protected:
  DeviceFault() {
    DiskCache disk("unused");
    Importer importer;
    AssetStore assets("unused", disk, importer);
    v1::SceneSource source;
    source.set_json(
        J("{'objects': [{'name': 'ball', 'sphere': {'radius': 1}, 'pose': {'position': [0, 0, "
          "4]}}]}"));
    session_.Update(wire::LoadScene(source, assets, false).script);
  }

  std::future<DrawnFrames> Start() {
    return worker_.Enqueue(session_.Current().first,
                           {{{.camera = {.size = {32, 32}}}, 1 << kColorLayer}});
  }

  std::string Pixels() {
    const DrawnFrames drawn = Start().get();
    return {drawn.frames[0][kColorLayer].samples<char>(), size_t{32} * 32 * 4};
  }

  template <typename Fault>
  void FailNext(int times, const Fault& fault) {
    fault_ = [=]() mutable {
      if (times-- > 0) throw Fault(fault);
    };
  }

  Session session_;
  std::function<void()> fault_ = [] {};
  int engines_ = 0;
  DeviceInfo device_ = ChooseDevices(gl::ThisMachine(), {}).front();
  RenderWorker worker_{device_,
                       [this] { return ++engines_, std::make_unique<Faulty>(device_, fault_); }};
};

TEST_F(DeviceFault, ALostContextIsRebuiltAndThreeInARowAreNotReady) {
  const std::string before = Pixels();
  ASSERT_NE(before.substr(0, 4), before.substr(size_t{4} * (16 * 32 + 16), 4));
  for (int losses = 1; losses <= 3; ++losses) {
    FailNext(1, ContextLost());
    EXPECT_EQ(Pixels(), before);
    EXPECT_EQ(engines_, losses + 1);
    EXPECT_EQ(worker_.healthy(), losses < 3);
  }
}

TEST_F(DeviceFault, FramesThatAreStillHeldOutliveTheirContext) {
  const std::string before = Pixels();
  const DrawnFrames held = Start().get();
  FailNext(1, ContextLost());
  EXPECT_EQ(Pixels(), before);
  EXPECT_EQ(std::string(held.frames[0][kColorLayer].samples<char>(), before.size()), before);
}

TEST_F(DeviceFault, AFaultThatLastsIsReportedAndOneThatPassesIsNot) {
  const std::string before = Pixels();
  const Error full(ErrorCode::kResourceExhausted, "the device is out of memory");
  FailNext(1, full);
  EXPECT_EQ(Pixels(), before);
  FailNext(2, full);
  EXPECT_EQ(ErrorOf([&] { Pixels(); }), full.what());
  FailNext(2, ContextLost());
  EXPECT_THAT(ErrorOf([&] { Pixels(); }), HasSubstr("lost its context"));
  EXPECT_EQ(Pixels(), before);
}

// It runs in a process of its own, with no threads but these.
void Hang() {
  struct Hung : Engine {
    std::unique_ptr<PendingFrames> Submit(const Snapshot& /*snapshot*/,
                                          std::span<const DrawRequest> /*requests*/) override {
      std::this_thread::sleep_for(30s);
      std::_Exit(0);
    }
    void CollectGarbage() override {}
    void DropCaches() override {}
    bool lending() const override { return false; }
  };
  std::filesystem::remove_all(Scratch());
  limits::watchdog_s.value = 2;
  RenderWorker worker({}, [] { return std::make_unique<Hung>(); });
  const auto pending = worker.Enqueue(Scene().TakeSnapshot(), {});
  while (worker.healthy()) std::this_thread::sleep_for(10ms);
  std::fputs("not ready\n", stderr);
  pending.wait();
}

TEST(Watchdog, AHungDrawFailsTheHealthCheckAndThenEndsTheProcess) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(Hang(), testing::ExitedWithCode(1), "not ready");
}

}  // namespace
}  // namespace farlight::test
