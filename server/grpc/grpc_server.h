#pragma once

#include <memory>
#include <string>

#include "server/net/listener.h"
#include "server/net/socket.h"
#include "server/service/backend.h"

namespace grpc {
class Channel;
}

namespace farlight {

/// Serves farlight.v1.RenderService, with gRPC's health checks and reflection.
class GrpcServer {
 public:
  /// `listener` may be null, for no socket at all.
  GrpcServer(const Gate& gate, net::Listener* listener, const net::TlsFiles& tls, double lease_s);
  /// Cancels the calls that are left, and waits for their threads.
  ~GrpcServer();

  void SetReady(bool ready);
  std::shared_ptr<grpc::Channel> InProcessChannel();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace farlight
