#include "server/service/streams.h"

#include <tbb/concurrent_queue.h>

#include <thread>

#include "renderer/core/text.h"
#include "server/schedule/light_report.h"
#include "server/wire/edit.h"
#include "server/wire/fields.h"
#include "server/wire/rendering.h"
#include "server/wire/view.h"

namespace farlight {
namespace {

// Steps that wait between the one being read and the one being answered.
constexpr int kQueuedSteps = 3;

// A rendering that may still lack its frames.
struct Answer {
  Intake::Ticket place;
  Intake::Ticket memory;
  v1::Rendering rendering;
  std::optional<FrameJob> job;

  void Finish(const Wanted& wanted) {
    if (!job) return;
    wire::WriteFrames(job->Finish(wanted), rendering);
    job.reset();
  }
};

// On a stream, a failure is the answer to its own request and no more.
template <typename Work>
void Attempt(v1::Rendering& rendering, const Work& work) {
  try {
    work();
  } catch (const std::exception& exception) {
    wire::WriteError(Reported(exception), rendering);
  }
}

void StartStep(const Backend& backend, Session& session, const v1::StepRequest& request,
               Answer& answer) {
  if (!std::isfinite(request.time()))
    Reject("time: expected a finite number, but found {}", request.time());
  const std::vector<ViewRequest> views = wire::ReadViews(request);
  const wire::LoadedEdit edit =
      wire::LoadEdit(request, backend.assets, session.recording() != nullptr);
  if (!wire::Report(edit, answer.rendering)) return;
  if (edit.bytes > 0) backend.intake.Reserve(edit.bytes);
  if (request.no_frames()) {
    answer.rendering.set_scene_version(session.Update(edit.script, edit.entry));
  } else {
    const auto reserve = [&](const std::vector<Shot>& shots) {
      answer.memory = backend.intake.Reserve(shots);
    };
    Shoot shoot = session.Step(edit.script, views, request.time(), edit.entry, reserve);
    answer.rendering.set_scene_version(shoot.snapshot->version);
    answer.job.emplace(backend.workers[session.device()], std::move(shoot));
  }
}

void ReadWatchRequests(v1::WatchRequest request, const Stream<v1::WatchRequest>& stream,
                       LiveView& live) {
  do {
    if (request.has_view()) {
      ViewRequest view;
      try {
        view = wire::ReadView(request.view(), "view");
      } catch (const Error& error) {
        // It is reported in the view's turn, so that it too needs an acknowledgement.
        view.adjust = [error](Node& /*camera*/, Settings& /*settings*/) { throw Error(error); };
      }
      live.SetView({std::move(view), request.sequence(), request.solo()});
    }
    live.Acknowledge(request.acknowledged());
  } while (stream.read(request));
  live.EndInput();
}

}  // namespace

void ServeSteps(const Backend& backend, const Stream<v1::StepRequest>& stream) {
  // A full queue stops the reading, and HTTP/2's flow control then slows the client.
  tbb::concurrent_bounded_queue<std::unique_ptr<Answer>> answers;
  answers.set_capacity(kQueuedSteps);
  const std::jthread writer([&] {
    for (std::unique_ptr<Answer> answer; answers.pop(answer), answer;) {
      Attempt(answer->rendering, [&] { answer->Finish(stream.wanted); });
      stream.write(std::move(answer->rendering));
      answer.reset();
    }
  });
  std::map<std::string, std::shared_ptr<Session>> pins;
  for (v1::StepRequest request; stream.read(request);) {
    auto answer = std::make_unique<Answer>();
    answer->rendering.set_sequence(request.sequence());
    answer->rendering.set_time(request.time());
    Attempt(answer->rendering, [&] {
      answer->place = backend.intake.AdmitStep();
      const auto session = backend.sessions.Pin(request.session());
      if (pins.try_emplace(request.session(), session).second) {
        std::erase_if(pins, [](const auto& pin) { return pin.second->closed(); });
      }
      StartStep(backend, *session, request, *answer);
    });
    answers.push(std::move(answer));
  }
  answers.push(nullptr);
}

void ServeWatch(const Backend& backend, const Stream<v1::WatchRequest>& stream) {
  v1::WatchRequest first;
  if (!stream.read(first)) return;
  const std::shared_ptr<Session> session = backend.sessions.Pin(first.session());
  const auto live = std::make_shared<LiveView>();
  session->AddViewer(live);
  const std::jthread reader([&] { ReadWatchRequests(first, stream, *live); });
  std::optional<FrameJob> unfinished;
  Intake::Ticket memory;
  while (const std::optional<LiveView::Turn> turn = live->Next(unfinished.has_value())) {
    if (!stream.wanted()) {
      live->Close();
      break;
    }
    v1::Rendering rendering;
    rendering.set_sequence(turn->sequence);
    Attempt(rendering, [&] {
      std::optional<FrameJob> job = std::exchange(unfinished, std::nullopt);
      if (!job || !turn->refines) {
        Shoot shoot = session->Look(turn->view);
        live->Drew(shoot.snapshot->version);
        if (!turn->solo.empty()) shoot.snapshot = WithOneLight(*shoot.snapshot, turn->solo);
        memory.reset();
        memory = backend.intake.Reserve(shoot.shots);
        job.emplace(backend.workers[session->device()], std::move(shoot));
      }
      const bool finished = job->Advance(FrameJob::kSlice);
      wire::WriteFrames(job->Encode(), rendering);
      if (!finished) unfinished = std::move(job);
    });
    if (!unfinished) memory.reset();
    if (!stream.write(std::move(rendering))) live->Close();
  }
  if (live->closed()) stream.cancel();
}

void RenderOnce(const Backend& backend, const v1::RenderRequest& request,
                const Stream<v1::RenderRequest>& stream) {
  Answer answer{backend.intake.Admit()};
  answer.rendering.set_sequence(request.step().sequence());
  v1::StepRequest step = request.step();
  std::shared_ptr<Session> session;
  if (request.has_scene()) {
    step.mutable_files()->insert(request.scene().files().begin(), request.scene().files().end());
    if (!request.step().session().empty()) Reject("give 'scene' or 'step.session', not both");
    const wire::LoadedEdit scene = wire::LoadScene(request.scene(), backend.assets, false);
    if (!wire::Report(scene, answer.rendering)) {
      stream.write(std::move(answer.rendering));
      return;
    }
    backend.intake.Reserve(scene.bytes);
    session = std::make_shared<Session>(backend.workers.Assign());
    session->Update(scene.script);
  } else {
    session = backend.sessions.Pin(request.step().session());
  }
  StartStep(backend, *session, step, answer);
  answer.Finish(stream.wanted);
  stream.write(std::move(answer.rendering));
}

}  // namespace farlight
