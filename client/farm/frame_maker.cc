#include "client/farm/frame_maker.h"

#include <deque>

#include "client/farm/input_digest.h"
#include "renderer/core/digest.h"
#include "renderer/core/text.h"
#include "server/wire/asset_paths.h"
#include "server/wire/json_reader.h"

namespace farlight::farm {
namespace {

Json Describe(const Plan& plan, const Files& scene_files) {
  const std::vector<uint64_t> frames = FramesOf(plan);
  Digester id;
  id.Add(InputDigest(scene_files).With(plan.variation.digest()));
  for (const JobStep& step : plan.steps) id.Add(DigestOfMessage(step.request));
  return {{"id", id.Finish()},
          {"frames", frames.size()},
          {"end", frames.empty() ? 0 : frames.back() + 1},
          {"fps", plan.fps},
          {"categories", plan.categories}};
}

// It walks a session through the steps, and draws only at those that it is asked for.
class Maker {
 public:
  Maker(const client::Client& client, const Run& run) : client_(client), run_(run) {}
  Maker(const Maker&) = delete;
  Maker& operator=(const Maker&) = delete;
  ~Maker() {
    for (const uint64_t frame : claimed_) run_.queue.Release(frame, false);
  }

  void Work() {
    Open();
    const Json job = Describe(run_.plan, session_->files());
    run_.manifest.Announce(job);
    job_id_ = job["id"];
    for (;;) {
      if (const std::optional<uint64_t> frame = run_.queue.Claim(sent_.empty())) {
        claimed_.insert(*frame);
        Start(*frame);
      } else if (sent_.empty()) {
        return;
      } else {
        ReceiveOne();
      }
    }
  }

 private:
  struct Sent {
    std::string place;
    Json record;  // Null unless it draws.
  };

  void Open() {
    while (!sent_.empty()) ReceiveOne();
    session_.reset();
    session_ = std::make_unique<client::Session>(client_.Open(run_.plan.scene));
    for (const std::string& warning : session_->opened().warnings()) run_.warn(warning);
    inputs_ = std::make_unique<InputDigest>(session_->files());
    next_step_ = 0;
    current_ = nullptr;
    named_files_.clear();
    step_files_ = {};
    moves_.Clear();
  }

  void Finish(uint64_t frame, size_t files) {
    claimed_.erase(frame);
    run_.made(files);
    run_.queue.Release(frame, true);
  }

  void ReceiveOne() {
    const Sent sent = std::move(sent_.front());
    sent_.pop_front();
    v1::Rendering rendering = At(sent.place, [&] { return session_->Receive(); });
    if (!sent.record.is_null())
      Finish(sent.record["frame"], run_.manifest.Save(sent.record, std::move(rendering)));
  }

  void Send(v1::StepRequest request, Sent sent) {
    if (sent_.size() == client::Session::kMaxInFlight) ReceiveOne();
    session_->Send(std::move(request));
    sent_.push_back(std::move(sent));
  }

  static v1::StepRequest Editing(v1::Edit edit) {
    v1::StepRequest request;
    request.set_no_frames(true);
    *request.mutable_edit() = std::move(edit);
    return request;
  }

  void SendMoves() {
    if (!moves_.poses().empty()) Send(Editing(std::exchange(moves_, {})), {moves_place_});
  }

  // Returns the files that it names, which lie in `folder`.
  Files Edit(const v1::Edit& edit, const std::string& place, const std::filesystem::path* folder) {
    SendMoves();
    if (folder == nullptr) {
      Send(Editing(edit), {place});
      return {};
    }
    while (!sent_.empty()) ReceiveOne();
    const v1::Rendering answer = At(place, [&] { return session_->Step(Editing(edit), *folder); });
    for (const std::string& warning : answer.warnings()) run_.warn(warning);
    return session_->files();
  }

  // The poses of steps that are not drawn are joined, and cost no round trips.
  const JobStep& Reach(uint64_t moment) {
    if (current_ != nullptr && current_->request.sequence() > moment) Open();
    const std::filesystem::path folder = run_.plan.steps_file.parent_path();
    while (current_ == nullptr || current_->request.sequence() < moment) {
      const JobStep& step = run_.plan.steps.at(next_step_++);
      const v1::Edit& edit = step.request.edit();
      if (OnlyPoses(edit)) {
        moves_place_ = step.place + (moves_.poses().empty() ? "" : " or before");
        for (const auto& [name, pose] : edit.poses()) (*moves_.mutable_poses())[name] = pose;
        inputs_->Add(edit, {});
      } else {
        const Files files = Edit(edit, step.place, step.names_files ? &folder : nullptr);
        inputs_->Add(edit, files);
        if (!files.empty()) named_files_ = DigestOf(named_files_ + DigestOfFiles(files));
      }
      if (step.request.no_frames()) continue;
      current_ = &step;
      step_files_ = {step_files_[1], named_files_};
    }
    return *current_;
  }

  void Start(uint64_t frame) {
    const Variation& variation = run_.plan.variation;
    const JobStep& step = Reach(frame / variation.combinations());
    v1::StepRequest request;
    request.set_time(step.request.time());
    *request.mutable_views() = step.request.views();
    std::string inputs = DigestOfMessage(request);
    Sent sent{step.place, {{"frame", frame}, {"job", job_id_}, {"time", request.time()}}};
    // A frame overlaps the one before it, so that a change anywhere shows between two neighbours.
    for (const uint64_t i : {0, 1}) {
      if (!step_files_[1].empty() && step.request.sequence() + i > 0)
        sent.record["sources"][fmt::format("a file that one of the first {} steps names",
                                           step.request.sequence() + i)] = step_files_[i];
    }
    if (!variation.empty()) {
      sent.place = fmt::format("{}: vary, at frame {}", Printable(run_.plan.file.string()), frame);
      const Json& varied = sent.record["varied"] =
          variation.Of(step.request.sequence(), frame % variation.combinations());
      inputs += varied.dump();
      const bool files = At(sent.place, [&] {
        wire::ReadJson(varied.dump(), *request.mutable_edit());
        return wire::NamesFiles(request.edit().change());
      });
      const std::filesystem::path folder = run_.plan.file.parent_path();
      if (files) {
        const Files named = Edit(std::exchange(*request.mutable_edit(), {}), sent.place, &folder);
        inputs += DigestOfFiles(named);
        for (const auto& [path, file] : named) sent.record["sources"][Quoted(path)] = file.digest();
      }
    }
    sent.record["inputs"] = inputs_->With(inputs);
    if (run_.manifest.Keep(sent.record)) return Finish(frame, 0);
    if (variation.empty()) {
      request.mutable_edit()->Swap(&moves_);
      if (!request.edit().poses().empty()) sent.place = moves_place_;
    }
    SendMoves();
    Send(std::move(request), std::move(sent));
  }

  const client::Client& client_;
  const Run& run_;
  std::string job_id_;
  std::set<uint64_t> claimed_;
  std::unique_ptr<client::Session> session_;
  std::deque<Sent> sent_;
  std::unique_ptr<InputDigest> inputs_;
  size_t next_step_ = 0;
  const JobStep* current_ = nullptr;  // The last that draws.
  std::string named_files_;           // A digest of those that steps have named so far.
  // As that was at the step that drew before the current one, and at the current one.
  std::array<std::string, 2> step_files_;
  v1::Edit moves_;  // Not yet sent.
  std::string moves_place_;
};

}  // namespace

std::vector<uint64_t> FramesOf(const Plan& plan) {
  const uint64_t combinations = plan.variation.combinations();
  if (plan.steps.size() * combinations > 10'000'000)
    Reject("the job has {} frames; the limit is 10,000,000", plan.steps.size() * combinations);
  std::vector<uint64_t> frames;
  for (const JobStep& step : plan.steps) {
    for (uint64_t i = 0; i < combinations && !step.request.no_frames(); ++i)
      frames.push_back(step.request.sequence() * combinations + i);
  }
  return frames;
}

void MakeFrames(const client::Client& client, const Run& run) { Maker(client, run).Work(); }

}  // namespace farlight::farm
