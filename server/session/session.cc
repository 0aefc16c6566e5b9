#include "server/session/session.h"

namespace farlight {
namespace {

Scene::Edit Stage(Scene& scene, const EditScript& script) {
  Scene::Edit edit(scene);
  if (script) script(edit);
  edit.Validate();
  return edit;
}

}  // namespace

void Session::Commit(Scene::Edit& edit, const RecordEntry& entry) {
  edit.Commit();
  if (entry.amend) entry.amend(notes_);
  if (recording_ && !entry.json.empty()) recording_->Add(entry);
  for (const auto& viewer : viewers_) {
    if (const auto live = viewer.lock()) live->SceneChanged(scene_.version());
  }
}

uint64_t Session::Update(const EditScript& script, const RecordEntry& entry) {
  const std::scoped_lock lock(mutex_);
  Scene::Edit edit = Stage(scene_, script);
  Commit(edit, entry);
  return scene_.version();
}

Shoot Session::Step(const EditScript& script, const std::vector<ViewRequest>& views, double time,
                    const RecordEntry& entry,
                    const std::function<void(const std::vector<Shot>&)>& check) {
  const std::scoped_lock lock(mutex_);
  Scene::Edit edit = Stage(scene_, script);
  edit.SetTime(time);
  std::vector<Shot> shots = PlanShots(edit, views, time);
  if (check) check(shots);
  Commit(edit, entry);
  time_ = time;
  return {scene_.TakeSnapshot(), time_, std::move(shots)};
}

Shoot Session::Look(const ViewRequest& view) {
  const std::scoped_lock lock(mutex_);
  return {scene_.TakeSnapshot(), time_, PlanShots(Scene::Edit(scene_), {view}, time_)};
}

std::pair<std::shared_ptr<const Snapshot>, Settings> Session::Current() {
  const std::scoped_lock lock(mutex_);
  return {scene_.TakeSnapshot(), Scene::Edit(scene_).settings()};
}

std::vector<std::string> Session::CameraNames() {
  const std::scoped_lock lock(mutex_);
  return Scene::Edit(scene_).CameraNames();
}

void Session::Read(
    const std::function<void(const Scene::Edit&, const Snapshot&, const std::any&)>& read) {
  const std::scoped_lock lock(mutex_);
  read(Scene::Edit(scene_), *scene_.TakeSnapshot(), notes_);
}

void Session::AddViewer(const std::shared_ptr<LiveView>& viewer) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(viewers_, [](const auto& old) { return old.expired(); });
  viewers_.push_back(viewer);
  if (closed_) viewer->Close();
}

void Session::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  for (const auto& viewer : viewers_) {
    if (const auto live = viewer.lock()) live->Close();
  }
}

}  // namespace farlight
