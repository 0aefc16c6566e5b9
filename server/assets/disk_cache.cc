#include "server/assets/disk_cache.h"

#include <algorithm>
#include <vector>

#include "renderer/core/digest.h"
#include "renderer/core/files.h"
#include "renderer/core/flag_limits.h"
#include "renderer/core/metrics.h"

namespace farlight {
namespace {

namespace fs = std::filesystem;

// An upload must last until the request that needs it comes.
constexpr std::chrono::seconds kGrace(10);

}  // namespace

DiskCache::Pin DiskCache::Hold(const fs::path& file) {
  const std::scoped_lock lock(mutex_);
  Use& use = uses_[file];
  use.time = Time::clock::now();
  Pin pin = use.pin.lock();
  if (!pin) use.pin = pin = std::make_shared<fs::path>(file);
  return pin;
}

void DiskCache::Charge(uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  const uint64_t limit = limits::disk_bytes.value;
  if (!bytes_) Evict(limit);
  if (bytes_.value_or(0) + bytes > limit && bytes < limit) Evict((limit - bytes) / 10 * 9);
  limits::disk_bytes.Check(bytes_.value_or(0) + bytes, "the cache would need {} bytes of disk");
  bytes_ = bytes_.value_or(0) + bytes;
  metrics::disk_bytes.Set(static_cast<double>(*bytes_));
}

// It counts anew, as other servers may share the folder.
void DiskCache::Evict(uint64_t keep) {
  std::vector<std::tuple<Time, fs::path, uint64_t>> idle;
  uint64_t total = 0;
  std::error_code error;
  // Only names that it gives: the folder may hold a user's other files.
  for (const char* part : {"uploads", "prepared", "holders"}) {
    for (fs::recursive_directory_iterator file(folder_ / part, error); file != end(file);
         file.increment(error)) {
      const fs::path& path = file->path();
      const uint64_t size = file->file_size(error);
      const bool partial = IsPartial(path);
      if (error || !(partial || IsDigest(path.filename().string()))) continue;
      total += size;
      const auto use = uses_.find(path);
      const Time time = use != uses_.end() ? use->second.time : file->last_write_time(error);
      if ((use == uses_.end() || use->second.pin.expired()) &&
          Time::clock::now() - time > (partial ? std::chrono::hours(1) : kGrace))
        idle.emplace_back(time, path, size);
    }
  }
  std::ranges::sort(idle);
  for (const auto& [time, path, size] : idle) {
    if (total <= keep || !fs::remove(path, error)) continue;
    total -= size;
    uses_.erase(path);
  }
  bytes_ = total;
}

}  // namespace farlight
