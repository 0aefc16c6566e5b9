#pragma once

#include <cstdint>
#include <deque>
#include <map>

namespace farlight {

/// Lanes take turns, and each keeps its own order. Not thread-safe.
template <typename Item>
class FairQueue {
 public:
  void Push(uint64_t lane, Item item) {
    std::deque<Item>& items = lanes_[lane];
    if (items.empty()) turns_.push_back(lane);
    items.push_back(std::move(item));
  }

  /// @pre It is not empty.
  Item Pop() {
    const auto lane = lanes_.find(turns_.front());
    turns_.pop_front();
    Item item = std::move(lane->second.front());
    lane->second.pop_front();
    if (lane->second.empty()) {
      lanes_.erase(lane);
    } else {
      turns_.push_back(lane->first);
    }
    return item;
  }

  bool empty() const { return turns_.empty(); }

 private:
  std::map<uint64_t, std::deque<Item>> lanes_;
  std::deque<uint64_t> turns_;
};

}  // namespace farlight
