#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>

#include "server/session/shot.h"

namespace farlight {

/// Decides when a viewer gets its next frame: the newest view wins, a change of scene redraws it,
/// and few frames are unacknowledged, because a finished write does not mean that the client has
/// read it. It knows no transport. Thread-safe.
class LiveView {
 public:
  static constexpr uint64_t kWindow = 2;

  struct Turn {
    ViewRequest view;
    uint64_t sequence = 0;
    std::string solo;      ///< The one light that shines, if any.
    bool refines = false;  ///< Neither the view nor the scene has changed since the last turn.
  };

  void SetView(Turn turn);
  /// The client has finished with this many frames in all.
  void Acknowledge(uint64_t frames);
  void SceneChanged(uint64_t version);
  /// The client will say no more.
  void EndInput();
  /// No further frame is wanted.
  void Close();

  /// Waits until a frame is due, and counts it as sent. Returns nothing once none ever will be.
  /// If the last frame was `unfinished`, a better one of the same view is due too.
  std::optional<Turn> Next(bool unfinished = false);
  /// Records the version that the last turn saw, which may be newer than the one that woke it.
  void Drew(uint64_t version);

  bool closed() const;

 private:
  template <typename Change>
  void Notify(const Change& change);

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Turn> newest_;
  bool view_is_new_ = false;
  uint64_t scene_version_ = 0;
  uint64_t drawn_version_ = 0;
  uint64_t sent_ = 0;
  uint64_t acknowledged_ = 0;
  bool input_ended_ = false;
  bool closed_ = false;
};

}  // namespace farlight
