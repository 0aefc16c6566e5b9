#include "client/cpp/client.h"

#include <mutex>

#include "client/cpp/session_link.h"
#include "renderer/core/files.h"
#include "renderer/core/text.h"

namespace farlight::client {
namespace {

using Stub = Connection::Stub;

std::shared_ptr<grpc::Channel> Dial(const std::string& address, const ConnectOptions& options) {
  grpc::ChannelArguments arguments;
  // A proxy that is set for the web would get the traffic to a render server too.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // An image in one HTTP/2 frame, not one for each 16 KiB.
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_FRAME_SIZE, 4 << 20);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  // Pings find a server that has frozen or vanished.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 20'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  const bool tls = options.tls || !options.tls_ca.empty();
  return grpc::CreateCustomChannel(
      address,
      tls ? grpc::SslCredentials({options.tls_ca.empty() ? "" : ReadFile(options.tls_ca)})
          : grpc::InsecureChannelCredentials(),
      arguments);
}

ConnectOptions Completed(ConnectOptions options) {
  if (const char* token = std::getenv("FARLIGHT_TOKEN"); token != nullptr && options.token.empty())
    options.token = token;
  if (!std::ranges::all_of(options.token, [](char c) { return c > ' ' && c <= '~'; }))
    Reject("a token must be ASCII with no spaces");
  return options;
}

// A server that has started again does not know the session, and the stream tells that apart.
template <typename Request, typename Response>
Response CallOn(SessionLink& link,
                grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                Request request) {
  if (link.in_flight() == 0) {
    v1::StepRequest hello;
    hello.set_no_frames(true);
    link.Send(hello, {});
    link.Receive();
  }
  return link.Retrying([&] {
    request.set_session(link.opened().session());
    return link.connection()->Call(method, request);
  });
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

Session::Session(std::unique_ptr<SessionLink> link)
    : link_(std::move(link)), files_(link_->scene_files()) {}
Session::Session(Session&&) noexcept = default;
Session::~Session() = default;

const v1::OpenSessionResponse& Session::opened() const { return link_->opened(); }
size_t Session::in_flight() const { return link_->in_flight(); }

v1::UpdateResponse Session::Update(const v1::Edit& edit) {
  v1::UpdateRequest request;
  *request.mutable_edit() = edit;
  v1::UpdateResponse response = link_->connection()->WithFiles(
      *request.mutable_files(), {}, [&] { return CallOn(*link_, &Stub::Update, request); });
  v1::StepRequest made;
  made.mutable_edit()->Swap(request.mutable_edit());
  made.mutable_files()->swap(*request.mutable_files());
  link_->Note(std::move(made), {});
  return response;
}

v1::Rendering Session::Step(v1::StepRequest step, const std::filesystem::path& folder) {
  if (in_flight() > 0) Reject("receive the {} steps in flight before calling Step", in_flight());
  v1::Rendering rendering = link_->connection()->WithFiles(*step.mutable_files(), folder, [&] {
    link_->Send(step, folder);
    return link_->Receive();
  });
  files_.swap(*step.mutable_files());
  return Checked(std::move(rendering));
}

void Session::Send(v1::StepRequest step) {
  if (in_flight() == kMaxInFlight)
    Reject("{} steps are in flight, which is the limit; receive one first", in_flight());
  link_->Send(std::move(step), {});
}

v1::Rendering Session::Receive() {
  if (in_flight() == 0) Reject("no step is in flight");
  v1::Rendering rendering = Checked(link_->Receive());
  if (rendering.has_needs())
    Reject("a step that names files must go through Step or Update, not Send");
  return rendering;
}

Watcher Session::Watch() {
  return Watcher(std::make_unique<Watcher::State>(link_->connection(), opened().session()));
}

v1::TrackedCamera Session::TrackedCamera() const {
  return CallOn(*link_, &Stub::GetTrackedCamera, v1::GetTrackedCameraRequest());
}

void Session::SetTrackedCamera(const v1::Pose& pose) {
  v1::SetTrackedCameraRequest request;
  *request.mutable_pose() = pose;
  CallOn(*link_, &Stub::SetTrackedCamera, request);
}

v1::MeasureResponse Session::Measure(v1::MeasureRequest request) const {
  return CallOn(*link_, &Stub::Measure, std::move(request));
}

v1::MeasureLightsResponse Session::MeasureLights(const v1::View& view) const {
  v1::MeasureLightsRequest request;
  *request.mutable_view() = view;
  return CallOn(*link_, &Stub::MeasureLights, request);
}

void Session::SaveRecording(const std::filesystem::path& folder) const {
  v1::GetRecordingRequest request;
  request.set_session(opened().session());
  Connection& connection = *link_->connection();
  grpc::ClientContext context;
  const auto reader = connection.stub().GetRecording(connection.Signed(context), request);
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
  connection.Check(reader->Finish());
  if (file) file->Commit();
}

Client::Client(const std::string& address, ConnectOptions options) {
  const auto channel = Dial(address, options);
  connection_ =
      std::make_shared<Connection>(channel, Printable(address), Completed(std::move(options)));
}

Client::Client(const std::shared_ptr<grpc::Channel>& channel, ConnectOptions options)
    : connection_(std::make_shared<Connection>(channel, "the other end of the channel",
                                               Completed(std::move(options)))) {}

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
  request.set_name(options.name);
  request.set_unattended(options.unattended);
  return Session(std::make_unique<SessionLink>(connection_->Pinned(), std::move(request), folder));
}

v1::Rendering Client::Render(const std::filesystem::path& scene_file,
                             const v1::StepRequest& step) const {
  v1::RenderRequest request;
  *request.mutable_step() = step;
  *request.mutable_scene() = OfferSceneFile(scene_file);
  const std::shared_ptr<Connection> connection = connection_->Pinned();
  return connection->WithFiles(
      *request.mutable_scene()->mutable_files(), scene_file.parent_path(), [&] {
        grpc::ClientContext context;
        const auto reader = connection->stub().Render(connection->Signed(context), request);
        std::optional<v1::Rendering> rendering = ReadRendering(*reader);
        connection->Check(reader->Finish());
        return std::move(rendering).value_or(v1::Rendering());
      });
}

}  // namespace farlight::client
