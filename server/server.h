#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "renderer/gl/devices.h"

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

  /// Reaches the gRPC service without a socket.
  std::shared_ptr<grpc::Channel> InProcessChannel();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace farlight
