#pragma once

#include <Eigen/Geometry>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>

namespace farlight {

/// Where a session's viewers look from. The newest wins. Thread-safe.
class TrackedCamera {
 public:
  struct State {
    uint64_t version = 0;  ///< 0 until it is first set.
    Eigen::Isometry3d world_from_camera = Eigen::Isometry3d::Identity();
    double fov_y_deg = 45;
    std::string viewer;
  };

  State Set(const Eigen::Isometry3d& world_from_camera, std::optional<double> fov_y_deg,
            std::string viewer) {
    const std::scoped_lock lock(mutex_);
    state_ = {state_.version + 1, world_from_camera, fov_y_deg.value_or(state_.fov_y_deg),
              std::move(viewer)};
    changed_.notify_all();
    return state_;
  }

  /// Waits at most this long for one that is newer than `seen`.
  State Get(uint64_t seen = 0, std::chrono::milliseconds patience = {}) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, patience, [&] { return state_.version > seen; });
    return state_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  State state_;
};

}  // namespace farlight
