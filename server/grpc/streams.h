// The calls that draw, apart from gRPC's own types. Each blocks its thread until the call is over.
#pragma once

#include <functional>

#include "farlight/v1/service.pb.h"
#include "server/grpc/backend.h"

namespace farlight {

/// One thread may read while another writes. Both return false once the call is over.
template <typename Request>
struct Stream {
  std::function<bool(Request&)> read;
  std::function<bool(const v1::Rendering&)> write;
  std::function<void()> cancel;  ///< Makes a waiting `read` return.
  std::function<bool()> wanted;  ///< False once the call has been cancelled.
};

void ServeSteps(const Backend& backend, const Stream<v1::StepRequest>& stream);

/// Throws Error if the session is unknown.
void ServeWatch(const Backend& backend, const Stream<v1::WatchRequest>& stream);

/// Throws Error.
v1::Rendering RenderOnce(const Backend& backend, const v1::RenderRequest& request,
                         const std::function<bool()>& wanted);

}  // namespace farlight
