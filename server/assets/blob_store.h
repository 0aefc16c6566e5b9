#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "renderer/core/digest.h"
#include "renderer/core/files.h"
#include "renderer/core/metrics.h"
#include "server/assets/disk_cache.h"

namespace farlight {

/// Uploaded files, on disk under their digests. Thread-safe, and servers may share a folder.
class BlobStore {
 public:
  BlobStore(std::filesystem::path folder, DiskCache& disk)
      : folder_(std::move(folder)), disk_(disk) {}

  DiskCache& disk() const { return disk_; }

  /// Throws Error unless `digest` is one, so no client's text becomes a path.
  std::filesystem::path PathOf(const std::string& digest) const;
  /// A file that is not what its name says is removed, so that it is asked for again.
  bool Has(const std::string& digest) const;
  DiskCache::Pin Hold(const std::string& digest) const { return disk_.Hold(PathOf(digest)); }
  /// Returns the digest.
  std::string Put(std::string_view bytes) const;

 private:
  friend class Upload;
  void Trust(const std::string& digest) const;

  std::filesystem::path folder_;
  DiskCache& disk_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::filesystem::file_time_type> checked_;  // As they were written.
};

/// One file on its way into the store. Nothing is stored unless Commit succeeds.
class Upload {
 public:
  /// With no `digest`, it takes whatever the bytes have.
  Upload(const BlobStore& store, std::optional<std::string> digest);

  void Append(std::string_view bytes);
  /// Returns the digest. Throws Error if it is not the one that was promised.
  std::string Commit();

 private:
  const BlobStore& store_;
  std::optional<std::string> digest_;
  metrics::Share in_flight_{metrics::uploading_bytes, 0};
  AtomicFile file_;
  Digester digester_;
  uint64_t size_ = 0;
};

}  // namespace farlight
