#include <gtest/gtest.h>
#include <spdlog/spdlog.h>

#include "renderer/import/import_worker.h"
#include "tests/support/studio.h"

int main(int argc, char** argv) {
  if (argc == 2 && std::string_view(argv[1]) == farlight::kImportWorkerCommand) {
    return farlight::RunImportWorker();
  }
  spdlog::set_level(spdlog::level::warn);
  testing::InitGoogleTest(&argc, argv);
  const farlight::test::Studio studio;
  return RUN_ALL_TESTS();
}
