#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "renderer/gl/devices.h"
#include "server/net/socket.h"

namespace grpc {
class Channel;
}

namespace farlight {

/// $FARLIGHT_CACHE, or "farlight" in the user's cache folder.
std::filesystem::path DefaultCacheFolder();

struct ServerOptions {
  /// HOST:PORT, where port 0 takes a free one; or empty, for no socket.
  std::string grpc_address;
  std::string http_address;
  std::filesystem::path cache_folder = DefaultCacheFolder();
  /// The `farlight` program, which imports run in.
  std::filesystem::path program = "/proc/self/exe";
  size_t max_sessions = 256;
  double lease_s = 1800;
  gl::DeviceChoice devices = {};
  /// With none, a server on loopback lets everyone in, and any other makes one.
  std::vector<std::string> tokens;
  net::TlsFiles tls;
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> allowed_origins;
  std::string node;  ///< This and the next are as in ServerInfo.
  std::string public_url;
};

/// The whole service. It serves from construction, once a test frame has been drawn, until it is
/// destroyed. Throws Error if it has no device or cannot listen.
class Server {
 public:
  explicit Server(const ServerOptions& options);
  ~Server();

  /// With the ports that were taken; empty if there is no socket.
  std::string grpc_address() const;
  std::string http_address() const;

  /// The first, which may be one that it has made; empty if it needs none.
  const std::string& token() const;

  /// Makes a session's lights, settings and objects the setting for Drake's requests to
  /// /render/`name`, or to /render for "default". The session must have been opened with `token`.
  void AddPreset(const std::string& name, const std::string& session);

  /// Until this, HTTP connections wait, so that none finds a preset missing.
  void OpenHttp();

  /// Tells gRPC's health service whether it is ready. Call it now and then.
  void CheckHealth();
  /// Refuses new work, and waits at most this long for the rest. Returns whether that has ended.
  bool Drain(std::chrono::milliseconds patience);

  /// Reaches the gRPC service without a socket.
  std::shared_ptr<grpc::Channel> InProcessChannel();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace farlight
