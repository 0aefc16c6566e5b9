#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "renderer/core/metrics.h"
#include "renderer/scene/scene.h"
#include "server/session/live_view.h"
#include "server/session/recording.h"
#include "server/session/shot.h"
#include "server/session/tracked_camera.h"

namespace farlight {

/// Stages changes to a scene. It may be empty, and may throw Error.
using EditScript = std::function<void(Scene::Edit&)>;

/// One scene, and those who watch it. Each call is atomic: if it throws, nothing has changed.
/// Thread-safe.
class Session {
 public:
  /// As in OpenSessionRequest.
  struct Title {
    std::string name;
    bool unattended;
  };

  /// `device` says which worker draws it. `recording` may be null.
  explicit Session(std::shared_ptr<const size_t> device = {},
                   std::unique_ptr<Recording> recording = {}, Title title = {})
      : device_(std::move(device)), recording_(std::move(recording)), title_(std::move(title)) {}

  const Title& title() const { return title_; }
  TrackedCamera& tracked_camera() { return tracked_camera_; }
  size_t device() const { return *device_; }
  Recording* recording() const { return recording_.get(); }

  /// Returns the version that results. `entry` is recorded if the edit is made.
  uint64_t Update(const EditScript& script, const RecordEntry& entry = {});

  /// Applies the edit, if the views are valid too and `check` does not throw, and returns what to
  /// draw.
  Shoot Step(const EditScript& script, const std::vector<ViewRequest>& views, double time,
             const RecordEntry& entry = {},
             const std::function<void(const std::vector<Shot>&)>& check = {});

  /// Returns what to draw, and changes nothing.
  Shoot Look(const ViewRequest& view);

  std::pair<std::shared_ptr<const Snapshot>, Settings> Current();
  std::vector<std::string> CameraNames();
  /// Passes one version of the scene, with the notes that its edits have left.
  void Read(
      const std::function<void(const Scene::Edit&, const Snapshot&, const std::any& notes)>& read);

  /// Tells `viewer` of each new version, and of the session's end, for as long as it exists.
  void AddViewer(const std::shared_ptr<LiveView>& viewer);
  void Close();
  bool closed() const { return closed_; }

 private:
  void Commit(Scene::Edit& edit, const RecordEntry& entry);

  std::shared_ptr<const size_t> device_;
  std::unique_ptr<Recording> recording_;
  Title title_;
  TrackedCamera tracked_camera_;
  metrics::Share counted_{metrics::sessions};
  std::mutex mutex_;
  std::any notes_;
  Scene scene_;
  double time_ = 0;
  std::atomic<bool> closed_ = false;
  std::vector<std::weak_ptr<LiveView>> viewers_;
};

}  // namespace farlight
