#pragma once

#include <memory>
#include <string>

#include "server/grpc/backend.h"

namespace grpc {
class Channel;
class Server;
class Service;
}  // namespace grpc

namespace farlight {

/// Serves farlight.v1.RenderService, with gRPC's health checks and reflection.
class GrpcServer {
 public:
  /// `address` is HOST:PORT, where port 0 takes a free one; or empty, for no socket at all.
  /// Throws Error if it cannot listen there.
  GrpcServer(const Backend& backend, const std::string& address);
  /// Gives calls a moment to finish, cancels the rest, and waits for their threads.
  ~GrpcServer();

  /// With the port that was taken.
  const std::string& address() const { return address_; }
  std::shared_ptr<grpc::Channel> InProcessChannel();

 private:
  std::unique_ptr<grpc::Service> service_;
  std::unique_ptr<grpc::Server> server_;
  std::string address_;
};

}  // namespace farlight
