#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/assets/blob_store.h"

namespace farlight {

/// What a client must still name or send. service.proto describes the exchange.
struct FileNeeds {
  std::set<std::string> paths;
  std::set<std::string> digests;

  bool empty() const { return paths.empty() && digests.empty(); }
};

/// The files that one request offers, and what is found to be missing from them. Paths are only
/// ever keys here.
class FileOffer {
 public:
  struct File {
    std::string digest;
    std::optional<std::string> error;  ///< Why the client could not read it.
  };

  FileOffer(const BlobStore& blobs, std::map<std::string, File> files)
      : blobs_(blobs), files_(std::move(files)) {}

  /// Returns the digest of `path` if the store has its bytes; else notes what is needed.
  /// Throws Error if the client could not read it.
  std::optional<std::string> Find(const std::string& path);

  /// Stores a file that a scene carries. It hides what the client has there.
  void Embed(const std::string& path, std::string_view bytes);

  /// Whether Find would throw.
  bool Lacks(const std::string& path) const;

  const FileNeeds& needs() const { return needs_; }

  /// What FindSideFiles has found, by the path of each model.
  std::map<std::string, std::map<std::string, std::string>> sides;

 private:
  const BlobStore& blobs_;
  std::map<std::string, File> files_;
  std::map<std::filesystem::path, std::string> embedded_;
  std::vector<DiskCache::Pin> pins_;
  FileNeeds needs_;
};

/// The path of a file that the file at `referrer` calls `relative`. ".." is left in, because only
/// the client's file system knows where it leads past a symbolic link.
std::string JoinPath(const std::string& referrer, const std::string& relative);

}  // namespace farlight
