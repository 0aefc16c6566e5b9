#include "renderer/gl/devices.h"

#include <set>

#include "tests/support/studio.h"

namespace farlight::test {
namespace {

// Three GPUs, the last of them broken, and a CPU. CUDA counts the GPUs the other way round.
class Devices : public testing::Test {
 protected:
  std::vector<int> Choose(std::optional<std::string> visible, const gl::DeviceChoice& choice = {}) {
    machine_.cuda_visible_devices = std::move(visible);
    std::vector<int> indices;
    for (const DeviceInfo& device : ChooseDevices(machine_, choice))
      indices.push_back(device.index);
    return indices;
  }

  std::set<int> opened_;
  gl::Machine machine_{.devices = {{0, "aaaaaaaa-1", "", "", true},
                                   {1, "aaaaaaaa-2", "", "", true},
                                   {2, "cccccccc-3", "", "", true},
                                   {3}},
                       .examine =
                           [this](DeviceInfo device) {
                             opened_.insert(device.index);
                             (device.index == 2 ? device.fault : device.renderer) =
                                 device.index == 2 ? "no context" : "card";
                             device.api_version = "4.5 NVIDIA";
                             return device;
                           },
                       .ask_cuda = [] { return std::vector<std::string>{"aaaaaaaa-2"}; }};
};

TEST_F(Devices, ByDefaultEveryGpuThatWorksIsUsed) { EXPECT_THAT(Choose({}), ElementsAre(0, 1)); }

TEST_F(Devices, CudasNumbersAreResolvedByCudaAndNoOtherGpuIsOpened) {
  EXPECT_THAT(Choose("0"), ElementsAre(1));
  EXPECT_THAT(opened_, testing::Not(testing::Contains(0)));
  machine_.ask_cuda = [] { return std::nullopt; };
  EXPECT_THAT(ErrorOf([&] { Choose("0"); }), HasSubstr("without libcuda.so.1"));
  EXPECT_THAT(Choose("GPU-aaaaaaaa-2, GPU-AAAAAAAA-1"), ElementsAre(1, 0));
}

TEST_F(Devices, AnEmptyListLeavesTheCpuUnlessAGpuIsRequired) {
  for (const char* none : {"", "-1"}) {
    EXPECT_THAT(Choose(none), ElementsAre(3));
    EXPECT_THAT(ErrorOf([&] { Choose(none, {.require_gpu = true}); }), HasSubstr("leaves no GPU"));
  }
}

TEST_F(Devices, TheOptionOverrulesCudaAndItsFaultsListTheDevices) {
  EXPECT_THAT(Choose("", {{"1", "aaaaaaaa-1"}}), ElementsAre(1, 0));
  for (const auto& each : {std::pair{"7", "names no device"},
                           {"aaaaaaaa", "more than one"},
                           {"2", "cannot be used"}}) {
    EXPECT_THAT(ErrorOf([&] { Choose({}, {{each.first}}); }),
                testing::AllOf(HasSubstr(each.second), HasSubstr("1: GPU, card, UUID aaaaaaaa-2")));
  }
  EXPECT_THAT(ErrorOf([&] { Choose({}, {{"3"}, true}); }), HasSubstr("a software device"));
}

}  // namespace
}  // namespace farlight::test
