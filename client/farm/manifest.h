#pragma once

#include <filesystem>
#include <functional>

#include "farlight/v1/service.pb.h"
#include "renderer/core/json.h"

namespace farlight::farm {

/// The output folder of a job. Each frame has a record under .farlight, which is written after its
/// files, so workers need no locks. Thread-safe.
class Manifest {
 public:
  explicit Manifest(std::filesystem::path out) : out_(std::move(out)) {}

  const std::filesystem::path& folder() const { return out_; }

  /// `job` has an "id", the count of its "frames" and the "end" of their numbers.
  void Announce(const Json& job) const;
  /// What was announced last. Throws Error if nothing was.
  Json ReadJob() const;

  /// Whether the frame's files are there, unharmed, and made from the same inputs. `record` has its
  /// "frame", its "job" and the digest of its "inputs", and may have "sources": digests of files
  /// that the job's id does not cover. The frame is then counted for that job.
  bool Keep(const Json& record) const;
  /// Returns how many files it wrote.
  size_t Save(Json record, v1::Rendering rendering) const;

  /// Joins the records into manifest.jsonl, and shows each to `visit`, in order. Throws Error if
  /// the job is not complete. With `verify`, each file is read and checked against its digest
  /// first.
  void Gather(bool verify, const std::function<void(const Json&)>& visit = {}) const;

 private:
  std::filesystem::path RecordPath(uint64_t frame) const;
  bool Intact(const Json& record) const;

  std::filesystem::path out_;
};

}  // namespace farlight::farm
