// The process that import_process.h starts, and what is said to it.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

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

/// What a worker is sent. It answers with a line of "JOB CODE MESSAGE" for each job that fails, and
/// then an empty one.
std::string DescribeBatch(const std::vector<ImportJob>& jobs);

/// Sends all the bytes, unless the other end has gone.
void SendAll(int socket, std::string_view bytes);

/// The body of the worker, whose standard input is a socket; returns its exit status.
/// @pre The process has one thread.
int RunImportWorker();

}  // namespace farlight
