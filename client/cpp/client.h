// The C++ client. Requests and results are the messages of farlight/v1, whose comments describe
// them. Every call throws farlight::Error, with the server's message, if it fails.
//
//   farlight::client::Client client("127.0.0.1:50051");
//   auto session = client.Open("scene.json");
//   farlight::v1::StepRequest step;
//   (*step.mutable_edit()->mutable_poses())["arm"] = pose;
//   const std::string rgb = session.Step(step).frames(0).images(0).data();
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "farlight/v1/service.pb.h"
#include "renderer/core/error.h"

namespace grpc {
class Channel;
}

namespace farlight::client {

class Connection;
class SessionLink;

struct ConnectOptions {
  std::string token;  ///< Default: $FARLIGHT_TOKEN.
  bool tls = false;
  std::filesystem::path
      tls_ca;  ///< PEM certificates to trust, in place of the system's. It implies `tls`.
  /// For how long a session tries to rebuild itself once its server has gone. 0 is not at all.
  double reconnect_s = 60;
};

/// A live view of a session: the newest view wins, and it is redrawn when the scene changes.
/// One thread may call Show while another waits in Next.
class Watcher {
 public:
  Watcher(Watcher&&) noexcept;
  ~Watcher();

  /// Replaces the view. Returns the sequence number that its renderings will carry.
  uint64_t Show(const v1::View& view);
  /// Acknowledges the last rendering and waits for the next; nothing, once the session has closed.
  std::optional<v1::Rendering> Next();

 private:
  friend class Session;
  struct State;
  explicit Watcher(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

/// A scene on the server, which lasts until this is destroyed. Use it from one thread at a time.
/// Paths in edits are relative to the working directory.
class Session {
 public:
  /// How many steps may be sent and not yet received.
  static constexpr size_t kMaxInFlight = 4;

  Session(Session&&) noexcept;
  ~Session();

  /// Its id, cameras, warnings and reports on its models.
  const v1::OpenSessionResponse& opened() const;

  v1::UpdateResponse Update(const v1::Edit& edit);

  /// Applies the step's edit and returns its frames. @pre No step is in flight.
  /// Its paths are relative to `folder`.
  v1::Rendering Step(v1::StepRequest step, const std::filesystem::path& folder = {});

  /// The files that the last Step named or, before any, those of the scene.
  const google::protobuf::Map<std::string, v1::File>& files() const { return files_; }

  /// The two halves of Step, for keeping the server busy. A step sent this way cannot name files.
  void Send(v1::StepRequest step);
  v1::Rendering Receive();
  size_t in_flight() const;

  Watcher Watch();

  /// Where the viewer last looked from. It has no pose until a viewer or this call has set one.
  v1::TrackedCamera TrackedCamera() const;
  void SetTrackedCamera(const v1::Pose& pose);

  /// A light meter.
  v1::MeasureResponse Measure(v1::MeasureRequest request) const;

  /// What each source of light gives to a view.
  v1::MeasureLightsResponse MeasureLights(const v1::View& view = {}) const;

  /// Writes scene.json, scene.steps.jsonl and the assets that they name, for the steps so far.
  /// @pre The session was opened with `record`.
  void SaveRecording(const std::filesystem::path& folder) const;

 private:
  friend class Client;
  explicit Session(std::unique_ptr<SessionLink> link);

  std::unique_ptr<SessionLink> link_;
  google::protobuf::Map<std::string, v1::File> files_;
};

struct OpenOptions {
  bool record = false;  ///< See Session::SaveRecording.
  std::string name;     ///< This and the next are as in OpenSessionRequest.
  bool unattended = false;
};

/// A connection to a server. It uploads the files that scenes name. Thread-safe.
class Client {
 public:
  /// `address` is HOST:PORT.
  explicit Client(const std::string& address, ConnectOptions options = {});
  explicit Client(const std::shared_ptr<grpc::Channel>& channel, ConnectOptions options = {});

  v1::ServerInfo Info() const;

  Session Open(const std::filesystem::path& scene_file, const OpenOptions& options = {}) const;
  /// Paths in `scene` are relative to `folder`.
  Session Open(const v1::Scene& scene, const std::filesystem::path& folder = {},
               const OpenOptions& options = {}) const;

  /// Draws one step of a scene, and keeps no session.
  v1::Rendering Render(const std::filesystem::path& scene_file,
                       const v1::StepRequest& step = {}) const;

 private:
  Session Open(v1::SceneSource source, const std::filesystem::path& folder,
               const OpenOptions& options) const;

  std::shared_ptr<Connection> connection_;
};

}  // namespace farlight::client
