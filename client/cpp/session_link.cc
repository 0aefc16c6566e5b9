#include "client/cpp/session_link.h"

#include <thread>

namespace farlight::client {
namespace {

using namespace std::chrono_literals;
using Stub = Connection::Stub;

bool OnlyMoves(const v1::StepRequest& step) {
  const v1::Edit& edit = step.edit();
  return !step.has_edit_json() && !edit.has_add() && !edit.has_change() && edit.remove().empty() &&
         !edit.remove_environment();
}

}  // namespace

SessionLink::SessionLink(std::shared_ptr<Connection> connection, v1::OpenSessionRequest request,
                         const std::filesystem::path& folder)
    : connection_(std::move(connection)),
      request_(std::move(request)),
      folder_(std::filesystem::absolute(folder / ".")) {
  Open();
}

SessionLink::~SessionLink() { Close(); }

void SessionLink::Open() {
  opened_ = connection_->WithFiles(*request_.mutable_scene()->mutable_files(), folder_,
                                   [&] { return connection_->Call(&Stub::OpenSession, request_); });
  stream_ = std::make_unique<RenderingStream<v1::StepRequest>>(connection_, &Stub::Step);
  // Ties the stream to the session, which then cannot expire.
  Sent hello;
  hello.step.set_no_frames(true);
  Checked(Exchange(hello));
}

void SessionLink::Close() {
  stream_.reset();
  v1::CloseSessionRequest request;
  request.set_session(opened_.session());
  v1::CloseSessionResponse response;
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + 5s);
  // If this fails, the lease ends the session.
  connection_->stub().CloseSession(connection_->Signed(context), request, &response);
}

v1::Rendering SessionLink::Exchange(Sent& sent) {
  sent.step.set_session(opened_.session());
  return connection_->WithFiles(*sent.step.mutable_files(), sent.folder, [&] {
    stream_->Write(sent.step);
    return stream_->Read();
  });
}

// The server's recording would be lost.
bool SessionLink::Recovers(const Error& error) const {
  return (error.code() == ErrorCode::kUnavailable || error.code() == ErrorCode::kCancelled) &&
         !request_.record() && connection_->options().reconnect_s > 0;
}

void SessionLink::Rebuild() {
  const auto deadline = std::chrono::steady_clock::now() +
                        std::chrono::duration<double>(connection_->options().reconnect_s);
  for (;; std::this_thread::sleep_for(100ms)) {
    try {
      Close();
      connection_->Repin();
      Open();
      for (Sent& edit : made_) Checked(Exchange(edit));
      break;
    } catch (const Error& error) {
      if (Recovers(error) && std::chrono::steady_clock::now() < deadline) continue;
      stream_.reset();
      throw;
    }
  }
  for (Sent& sent : unanswered_) {
    sent.step.set_session(opened_.session());
    stream_->Write(sent.step);
  }
}

void SessionLink::Send(v1::StepRequest step, std::filesystem::path folder) {
  step.set_session(opened_.session());
  if (stream_) stream_->Write(step);
  unanswered_.push_back({std::move(step), std::move(folder)});
}

v1::Rendering SessionLink::Receive() try {
  v1::Rendering rendering = Retrying([&] {
    if (!stream_) Fail(ErrorCode::kUnavailable, "the session was lost with its server");
    v1::Rendering read = stream_->Read();
    return read.error().code() == static_cast<int>(ErrorCode::kUnavailable)
               ? Checked(std::move(read))
               : std::move(read);
  });
  if (rendering.scene_version() > 0)
    Note(std::move(unanswered_.front().step), unanswered_.front().folder);
  unanswered_.pop_front();
  return rendering;
} catch (const Error&) {
  unanswered_.pop_front();
  throw;
}

void SessionLink::Note(v1::StepRequest step, const std::filesystem::path& folder) {
  if (connection_->options().reconnect_s == 0) return;
  if (OnlyMoves(step) && !made_.empty() && OnlyMoves(made_.back().step))
    return made_.back().step.mutable_edit()->MergeFrom(step.edit());
  step.clear_views();
  step.set_no_frames(true);
  made_.push_back({std::move(step), std::filesystem::absolute(folder / ".")});
}

}  // namespace farlight::client
