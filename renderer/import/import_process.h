// Decoders can crash, hang or eat memory on a bad file, so each import runs in its own process.
//
// The server starts `PROGRAM import-worker` and hands it batches of jobs over a socket. That
// process reads no asset itself, and so can be kept. It forks for each job, which is far cheaper
// than starting the program again, and reports failures over the same socket.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "renderer/core/error.h"
#include "renderer/import/import_worker.h"

namespace farlight {

/// Keeps one worker ready, and starts more while it is busy. Thread-safe.
class Importer {
 public:
  /// `program` calls RunImportWorker when its first argument is kImportWorkerCommand.
  explicit Importer(std::filesystem::path program = "/proc/self/exe");
  ~Importer();

  /// Runs the jobs side by side, and returns the error of each, or nothing if its file was written.
  std::vector<std::optional<Error>> Run(const std::vector<ImportJob>& jobs);

 private:
  class Worker;

  std::filesystem::path program_;
  std::mutex mutex_;
  std::unique_ptr<Worker> idle_;
};

}  // namespace farlight
