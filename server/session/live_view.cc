#include "server/session/live_view.h"

#include <algorithm>

namespace farlight {

template <typename Change>
void LiveView::Notify(const Change& change) {
  const std::scoped_lock lock(mutex_);
  change();
  changed_.notify_all();
}

void LiveView::SetView(Turn turn) {
  Notify([&] {
    newest_ = std::move(turn);
    view_is_new_ = true;
  });
}

void LiveView::Acknowledge(uint64_t frames) {
  Notify([&] { acknowledged_ = std::clamp(frames, acknowledged_, sent_); });
}

void LiveView::SceneChanged(uint64_t version) {
  Notify([&] { scene_version_ = version; });
}

void LiveView::EndInput() {
  Notify([&] { input_ended_ = true; });
}

void LiveView::Close() {
  Notify([&] { closed_ = true; });
}

void LiveView::Drew(uint64_t version) {
  Notify([&] { drawn_version_ = version; });
}

std::optional<LiveView::Turn> LiveView::Next(bool unfinished) {
  std::unique_lock lock(mutex_);
  const auto changed = [&] { return view_is_new_ || scene_version_ > drawn_version_; };
  const auto due = [&] {
    return newest_ && (changed() || unfinished) && sent_ < acknowledged_ + kWindow;
  };
  changed_.wait(lock, [&] { return closed_ || input_ended_ || due(); });
  if (closed_ || !due()) return std::nullopt;
  if (newest_) newest_->refines = !changed();
  view_is_new_ = false;
  drawn_version_ = std::max(drawn_version_, scene_version_);
  ++sent_;
  return newest_;
}

bool LiveView::closed() const {
  const std::scoped_lock lock(mutex_);
  return closed_;
}

}  // namespace farlight
