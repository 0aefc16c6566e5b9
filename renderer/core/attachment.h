#pragma once

#include <memory>
#include <mutex>

namespace farlight {

/// Lets an immutable object keep one thing that a higher layer derives from it, for as long as it
/// lives itself. A copy starts empty. Thread-safe.
class Attachment {
 public:
  Attachment() = default;
  Attachment(const Attachment& /*other*/) {}
  Attachment& operator=(const Attachment&) = delete;

  /// Makes it from `arguments` the first time. @pre Every caller names the same type.
  template <typename Derived, typename... Arguments>
  const Derived& Get(const Arguments&... arguments) const {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_ = std::make_shared<Derived>(arguments...);
    return *static_cast<const Derived*>(value_.get());
  }

  bool empty() const {
    const std::scoped_lock lock(mutex_);
    return !value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const void> value_;
};

}  // namespace farlight
