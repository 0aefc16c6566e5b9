#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

namespace farlight {

/// Keeps the files under a folder within --max-disk. Thread-safe.
class DiskCache {
 public:
  /// While one is held, its file stays.
  using Pin = std::shared_ptr<const std::filesystem::path>;

  explicit DiskCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Also counts as a use of it.
  Pin Hold(const std::filesystem::path& file);

  /// Makes room for more bytes, by removing what was used longest ago. Throws Error if it cannot.
  void Charge(uint64_t bytes);

 private:
  using Time = std::filesystem::file_time_type;
  struct Use {
    Time time;
    std::weak_ptr<const std::filesystem::path> pin;
  };

  void Evict(uint64_t keep);

  std::filesystem::path folder_;
  std::mutex mutex_;
  std::optional<uint64_t> bytes_;  // Unknown until something is first written.
  std::map<std::filesystem::path, Use> uses_;
};

}  // namespace farlight
