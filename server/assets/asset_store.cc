#include "server/assets/asset_store.h"

#include <spdlog/spdlog.h>

#include "renderer/core/stopwatch.h"
#include "renderer/core/text.h"
#include "renderer/import/prepared_file.h"
#include "server/assets/side_files.h"

namespace farlight {

AssetStore::AssetStore(const std::filesystem::path& folder, DiskCache& disk, Importer& importer)
    : blobs_(folder / "uploads", disk),
      prepared_folder_(folder / "prepared" / ImporterVersion().substr(0, 16)),
      importer_(importer) {}

std::optional<ImportJob> AssetStore::Describe(const AssetName& name, FileOffer& offer) const {
  const AssetKind kind = name.first;
  CheckFileType(kind, name.second);
  const std::optional<std::string> digest = offer.Find(name.second);
  if (!digest) return std::nullopt;
  const auto sides = FindSideFiles(kind, name.second, *digest, offer, blobs_);
  if (!sides) return std::nullopt;
  ImportJob job{kind, blobs_.PathOf(*digest)};
  job.type = FileType(name.second);
  std::string identity = fmt::format("{} {} {}", static_cast<int>(kind), job.type, *digest);
  for (const auto& [path, side] : *sides) {
    job.side[path] = blobs_.PathOf(side);
    identity += fmt::format("\n{} {}", side, path);
  }
  job.prepared = prepared_folder_ / DigestOf(identity);
  return job;
}

std::shared_ptr<const Asset> AssetStore::Map(const std::filesystem::path& prepared) {
  DiskCache::Pin pin = blobs_.disk().Hold(prepared);
  return mapped_.Get(prepared, [&] {
    const auto held =
        std::make_shared<std::pair<Asset, DiskCache::Pin>>(ReadPrepared(prepared), std::move(pin));
    return std::shared_ptr<const Asset>(held, &held->first);
  });
}

std::map<std::filesystem::path, std::shared_future<void>> AssetStore::Prepare(
    const std::vector<ImportJob>& jobs) {
  std::map<std::filesystem::path, std::shared_future<void>> outcomes;
  std::vector<ImportJob> own;
  std::vector<std::promise<void>> promises;
  {
    // Another request may be importing the same asset.
    const std::scoped_lock lock(mutex_);
    for (const ImportJob& job : jobs) {
      const auto [entry, added] = importing_.try_emplace(job.prepared);
      if (added) {
        own.push_back(job);
        entry->second = promises.emplace_back().get_future();
      }
      outcomes.insert(*entry);
    }
  }
  if (own.empty()) return outcomes;

  metrics::imports.Add(static_cast<double>(own.size()));
  Stopwatch stopwatch;
  std::vector<std::optional<Error>> errors;
  try {
    errors = importer_.Run(own);
    for (const ImportJob& job : own) {
      std::error_code failed;
      const uint64_t size = std::filesystem::file_size(job.prepared, failed);
      if (!failed) blobs_.disk().Charge(size);
    }
  } catch (const std::exception& error) {
    errors.assign(own.size(), AsError(error));
    for (std::error_code ignored; const ImportJob& job : own)
      std::filesystem::remove(job.prepared, ignored);
  }
  spdlog::debug("imported {} files in {:.0f} ms", own.size(), stopwatch.Lap());
  const std::scoped_lock lock(mutex_);
  for (size_t i = 0; i < own.size(); ++i) {
    importing_.erase(own[i].prepared);
    if (const std::optional<Error>& error = errors[i]) {
      promises[i].set_exception(std::make_exception_ptr(*error));
    } else {
      promises[i].set_value();
    }
  }
  return outcomes;
}

std::optional<Assets> AssetStore::Load(const AssetRequests& requests, FileOffer& offer,
                                       uint64_t* fresh_bytes) {
  const auto place_of = [&](const AssetName& name) {
    const std::string& place = requests.at(name);
    return place + (place.empty() ? "" : " ") + Quoted(name.second);
  };
  std::map<AssetName, ImportJob> jobs;
  for (const auto& request : requests) {
    auto job = At(place_of(request.first), [&] { return Describe(request.first, offer); });
    if (job) jobs.emplace(request.first, std::move(*job));
  }
  if (!offer.needs().empty()) return std::nullopt;

  Assets assets;
  const auto add = [&](const AssetName& name, const ImportJob& job) {
    // The pointers handed out keep the cache's entry alive.
    const std::shared_ptr<const Asset> owner = Map(job.prepared);
    if (std::error_code gone; fresh_bytes != nullptr && owner.use_count() == 1) {
      const uint64_t size = std::filesystem::file_size(job.prepared, gone);
      *fresh_bytes += gone ? 0 : size;
    }
    const auto share = [&]<typename Pointer>(const Pointer& pointer) -> Asset {
      return Pointer(owner, pointer.get());
    };
    assets.emplace(name, std::visit(share, *owner));
  };
  std::vector<ImportJob> missing;
  for (const auto& [name, job] : jobs) {
    try {
      add(name, job);
      metrics::cache_hits.Add();
    } catch (const std::exception&) {
      missing.push_back(job);  // Not prepared yet, or damaged.
    }
  }
  const auto outcomes = Prepare(missing);
  for (const auto& entry : jobs) {
    if (assets.contains(entry.first)) continue;
    At(place_of(entry.first), [&] {
      outcomes.at(entry.second.prepared).get();
      add(entry.first, entry.second);
    });
  }
  return assets;
}

}  // namespace farlight
