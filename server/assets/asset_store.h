#pragma once

#include <filesystem>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "renderer/core/weak_cache.h"
#include "renderer/import/import_process.h"
#include "server/assets/file_offer.h"

namespace farlight {

/// A kind of asset and a path.
using AssetName = std::pair<AssetKind, std::string>;
/// For each asset, where it is first named, for messages.
using AssetRequests = std::map<AssetName, std::string>;
using Assets = std::map<AssetName, Asset>;

/// Turns uploads into assets. An asset is known by the digests of all its files, so an edited
/// texture is never stale, and it is imported once and shared by every session. Thread-safe.
class AssetStore {
 public:
  /// All that it keeps in `folder` can be deleted at the cost of uploading and importing again.
  AssetStore(const std::filesystem::path& folder, DiskCache& disk, Importer& importer);

  const BlobStore& blobs() const { return blobs_; }

  /// Returns nothing if `offer` lacks files; its needs then say which. Blocks while importing.
  /// Adds the size of those that were not in use to `fresh_bytes`.
  std::optional<Assets> Load(const AssetRequests& requests, FileOffer& offer,
                             uint64_t* fresh_bytes = nullptr);

 private:
  std::optional<ImportJob> Describe(const AssetName& name, FileOffer& offer) const;
  /// Returns how each job that had to run ends, by its prepared file.
  std::map<std::filesystem::path, std::shared_future<void>> Prepare(
      const std::vector<ImportJob>& jobs);
  std::shared_ptr<const Asset> Map(const std::filesystem::path& prepared);

  BlobStore blobs_;
  std::filesystem::path prepared_folder_;
  Importer& importer_;
  WeakCache<std::filesystem::path, Asset> mapped_;
  std::mutex mutex_;
  std::map<std::filesystem::path, std::shared_future<void>> importing_;
};

}  // namespace farlight
