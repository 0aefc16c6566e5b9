#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace farlight {

/// Shares immutable values for as long as anyone holds them. Thread-safe.
template <typename Key, typename Value>
class WeakCache {
 public:
  /// Returns the value under `key`, from `make()` if there is none. Other keys do not wait for it.
  template <typename Make>
  std::shared_ptr<const Value> Get(const Key& key, Make&& make) {
    const std::shared_ptr<Entry> entry = EntryOf(key);
    const std::scoped_lock lock(entry->mutex);
    std::shared_ptr<const Value> value = entry->value.lock();
    if (!value) entry->value = value = std::forward<Make>(make)();
    return value;
  }

 private:
  struct Entry {
    std::mutex mutex;
    std::weak_ptr<const Value> value;
  };

  std::shared_ptr<Entry> EntryOf(const Key& key) {
    const std::scoped_lock lock(mutex_);
    if (entries_.size() >= sweep_at_) {
      std::erase_if(entries_, [](const auto& item) {
        if (item.second.use_count() > 1) return false;
        const std::scoped_lock idle(item.second->mutex);
        return item.second->value.expired();
      });
      sweep_at_ = 2 * entries_.size() + 16;
    }
    std::shared_ptr<Entry>& entry = entries_[key];
    if (!entry) entry = std::make_shared<Entry>();
    return entry;
  }

  std::mutex mutex_;
  std::map<Key, std::shared_ptr<Entry>> entries_;
  size_t sweep_at_ = 0;
};

}  // namespace farlight
