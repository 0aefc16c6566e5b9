#include <fmt/core.h>

#include "client/cli/commands.h"

namespace farlight::cli {

void ListDevices() {
  const gl::Machine machine = gl::ThisMachine();
  for (const DeviceInfo& device : machine.devices)
    fmt::print("{}\n", gl::Describe(machine.examine(device)));
}

}  // namespace farlight::cli
