#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>

namespace farlight {

/// Keeps the immutable values that were used last, up to a total cost. Thread-safe.
template <typename Value>
class RecentCache {
 public:
  explicit RecentCache(size_t budget) : budget_(budget) {}

  /// Returns the value under `key`, or else keeps `make()`. Two callers may both make it.
  template <typename Make>
  std::shared_ptr<const Value> Get(uint64_t key, size_t cost, const Make& make) {
    std::unique_lock lock(mutex_);
    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
      if (entry->key != key) continue;
      entries_.splice(entries_.begin(), entries_, entry);
      return entry->value;
    }
    lock.unlock();
    auto value = std::make_shared<const Value>(make());
    lock.lock();
    entries_.push_front({key, cost, value});
    spent_ += cost;
    while (entries_.size() > 1 && (spent_ > budget_ || entries_.size() > kEntries)) {
      spent_ -= entries_.back().cost;
      entries_.pop_back();
    }
    return value;
  }

 private:
  static constexpr size_t kEntries = 256;

  struct Entry {
    uint64_t key = 0;
    size_t cost = 0;
    std::shared_ptr<const Value> value;
  };

  size_t budget_;
  size_t spent_ = 0;
  std::mutex mutex_;
  std::list<Entry> entries_;  // The most recently used is first.
};

}  // namespace farlight
