#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "renderer/core/digest.h"
#include "renderer/core/files.h"

namespace farlight {

/// Uploaded files, on disk under their digests. Thread-safe, and servers may share a folder.
class BlobStore {
 public:
  explicit BlobStore(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Throws Error unless `digest` is one, so no client's text becomes a path.
  std::filesystem::path PathOf(const std::string& digest) const;
  bool Has(const std::string& digest) const { return std::filesystem::exists(PathOf(digest)); }

 private:
  std::filesystem::path folder_;
};

/// One file on its way into the store. Nothing is stored unless Commit succeeds.
class Upload {
 public:
  Upload(const BlobStore& store, std::string digest);

  void Append(std::string_view bytes);
  /// Throws Error if the bytes do not have the digest that was promised.
  void Commit();

 private:
  std::string digest_;
  AtomicFile file_;
  Digester digester_;
  uint64_t size_ = 0;
};

}  // namespace farlight
