#include "client/cpp/client.h"

#include <mutex>

#include "client/cpp/connection.h"
#include "renderer/core/files.h"
#include "renderer/core/text.h"

namespace farlight::client {
namespace {

using Stub = Connection::Stub;

std::shared_ptr<grpc::Channel> Dial(const std::string& address) {
  grpc::ChannelArguments arguments;
  // A proxy that is set for the web would get the traffic to a render server too.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // An image in one HTTP/2 frame, not one for each 16 KiB.
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_FRAME_SIZE, 4 << 20);
  return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

}  // namespace

struct Watcher::State {
  State(const std::shared_ptr<Connection>& connection, std::string id)
      : stream(connection, &Stub::Watch), session(std::move(id)) {}

  // Returns the view's sequence number, if there is a view.
  uint64_t Send(const v1::View* view, uint64_t newly_acknowledged) {
    const std::scoped_lock lock(mutex);
    v1::WatchRequest request;
    request.set_session(session);
    request.set_acknowledged(acknowledged += newly_acknowledged);
    if (view != nullptr) {
      *request.mutable_view() = *view;
      request.set_sequence(++sequence);
    }
    stream.Write(request);
    return request.sequence();
  }

  RenderingStream<v1::WatchRequest> stream;
  std::string session;
  std::mutex mutex;
  uint64_t sequence = 0;
  uint64_t acknowledged = 0;
  bool holds_one = false;
};

Watcher::Watcher(std::unique_ptr<State> state) : state_(std::move(state)) {}
Watcher::Watcher(Watcher&&) noexcept = default;
Watcher::~Watcher() = default;

uint64_t Watcher::Show(const v1::View& view) { return state_->Send(&view, 0); }

std::optional<v1::Rendering> Watcher::Next() {
  if (std::exchange(state_->holds_one, true)) state_->Send(nullptr, 1);
  try {
    return Checked(state_->stream.Read());
  } catch (const Error& error) {
    if (error.code() == ErrorCode::kCancelled) return std::nullopt;
    throw;
  }
}

Session::Session(std::shared_ptr<Connection> connection, v1::OpenSessionResponse opened)
    : connection_(std::move(connection)),
      opened_(std::move(opened)),
      steps_(std::make_unique<RenderingStream<v1::StepRequest>>(connection_, &Stub::Step)) {
  // Ties the stream to the session, which then cannot expire.
  v1::StepRequest hello;
  hello.set_no_frames(true);
  Send(hello);
  ReceiveAny();
}

Session::Session(Session&&) noexcept = default;

Session::~Session() {
  if (!connection_) return;
  steps_.reset();
  v1::CloseSessionRequest request;
  request.set_session(opened_.session());
  v1::CloseSessionResponse response;
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(5));
  // If this fails, the lease ends the session.
  connection_->stub().CloseSession(&context, request, &response);
}

v1::UpdateResponse Session::Update(const v1::Edit& edit) {
  v1::UpdateRequest request;
  request.set_session(opened_.session());
  *request.mutable_edit() = edit;
  return connection_->WithFiles(*request.mutable_files(), {},
                                [&] { return connection_->Call(&Stub::Update, request); });
}

v1::Rendering Session::Step(v1::StepRequest step, const std::filesystem::path& folder) {
  if (in_flight_ > 0) Reject("receive the {} steps in flight before calling Step", in_flight_);
  return Checked(connection_->WithFiles(*step.mutable_files(), folder, [&] {
    Send(step);
    return ReceiveAny();
  }));
}

void Session::Send(v1::StepRequest step) {
  if (in_flight_ == kMaxInFlight)
    Reject("{} steps are in flight, which is the limit; receive one first", in_flight_);
  step.set_session(opened_.session());
  steps_->Write(step);
  ++in_flight_;
}

v1::Rendering Session::ReceiveAny() {
  if (in_flight_ == 0) Reject("no step is in flight");
  --in_flight_;
  return steps_->Read();
}

v1::Rendering Session::Receive() {
  v1::Rendering rendering = Checked(ReceiveAny());
  if (rendering.has_needs())
    Reject("a step that names files must go through Step or Update, not Send");
  return rendering;
}

Watcher Session::Watch() {
  return Watcher(std::make_unique<Watcher::State>(connection_, opened_.session()));
}

v1::MeasureResponse Session::Measure(v1::MeasureRequest request) const {
  request.set_session(opened_.session());
  return connection_->Call(&Stub::Measure, request);
}

v1::MeasureLightsResponse Session::MeasureLights(const v1::View& view) const {
  v1::MeasureLightsRequest request;
  request.set_session(opened_.session());
  *request.mutable_view() = view;
  return connection_->Call(&Stub::MeasureLights, request);
}

void Session::SaveRecording(const std::filesystem::path& folder) const {
  v1::GetRecordingRequest request;
  request.set_session(opened_.session());
  grpc::ClientContext context;
  const auto reader = connection_->stub().GetRecording(&context, request);
  std::optional<AtomicFile> file;
  std::string current;
  for (v1::RecordingPiece piece; reader->Read(&piece);) {
    if (!file || piece.path() != current) {
      if (file) file->Commit();
      current = piece.path();
      const std::filesystem::path path(current);
      const bool known =
          current == "scene.json" || current == "scene.steps.jsonl" ||
          (current.starts_with("assets/") && path.lexically_normal().string() == current);
      if (!known)
        Fail(ErrorCode::kInternal, "the server sent {}, which is no part of a recording",
             Quoted(current));
      file.emplace(folder / path);
    }
    file->Write(piece.data());
  }
  connection_->Check(reader->Finish());
  if (file) file->Commit();
}

Client::Client(const std::string& address)
    : connection_(std::make_shared<Connection>(Dial(address), Printable(address))) {}

Client::Client(const std::shared_ptr<grpc::Channel>& channel)
    : connection_(std::make_shared<Connection>(channel, "the other end of the channel")) {}

v1::ServerInfo Client::Info() const { return connection_->Call(&Stub::GetServerInfo, {}); }

Session Client::Open(const std::filesystem::path& scene_file, const OpenOptions& options) const {
  return Open(OfferSceneFile(scene_file), scene_file.parent_path(), options);
}

Session Client::Open(const v1::Scene& scene, const std::filesystem::path& folder,
                     const OpenOptions& options) const {
  v1::SceneSource source;
  *source.mutable_scene() = scene;
  return Open(std::move(source), folder, options);
}

Session Client::Open(v1::SceneSource source, const std::filesystem::path& folder,
                     const OpenOptions& options) const {
  v1::OpenSessionRequest request;
  request.set_record(options.record);
  *request.mutable_scene() = std::move(source);
  return {connection_,
          connection_->WithFiles(*request.mutable_scene()->mutable_files(), folder,
                                 [&] { return connection_->Call(&Stub::OpenSession, request); })};
}

v1::Rendering Client::Render(const std::filesystem::path& scene_file,
                             const v1::StepRequest& step) const {
  v1::RenderRequest request;
  *request.mutable_step() = step;
  *request.mutable_scene() = OfferSceneFile(scene_file);
  return connection_->WithFiles(*request.mutable_scene()->mutable_files(), scene_file.parent_path(),
                                [&] {
                                  grpc::ClientContext context;
                                  const auto reader = connection_->stub().Render(&context, request);
                                  std::optional<v1::Rendering> rendering = ReadRendering(*reader);
                                  connection_->Check(reader->Finish());
                                  return std::move(rendering).value_or(v1::Rendering());
                                });
}

}  // namespace farlight::client
