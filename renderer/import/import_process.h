// Decoders can crash, hang or eat memory on a bad file, so each import runs in its own process.
//
// The server starts `PROGRAM import-worker` once for a batch of jobs and hands them over on its
// standard input. That process forks for each job, which is far cheaper than starting the program
// again, and reports failures on its standard output.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "renderer/core/error.h"
#include "renderer/import/asset.h"

namespace farlight {

inline constexpr const char* kImportWorkerCommand = "import-worker";

struct ImportJob {
  AssetKind kind = AssetKind::kModel;
  std::filesystem::path main;
  std::map<std::string, std::filesystem::path> side;  ///< By Reference::path.
  std::filesystem::path prepared;                     ///< Where the result goes.
  std::string type;                                   ///< FileType of the name of `main`.
};

struct ImportOptions {
  /// A program that calls RunImportWorker when its first argument is kImportWorkerCommand.
  std::filesystem::path program = "/proc/self/exe";
};

/// Runs the jobs side by side, and returns the error of each, or nothing if its file was written.
std::vector<std::optional<Error>> RunImports(const std::vector<ImportJob>& jobs,
                                             const ImportOptions& options);

/// The body of the worker; returns its exit status. @pre The process has one thread.
int RunImportWorker();

}  // namespace farlight
