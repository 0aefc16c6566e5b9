// The calls that draw, apart from any transport. Each blocks its thread until the call is over.
#pragma once

#include <functional>

#include "server/service/calls.h"

namespace farlight {

/// One thread may read while another writes. Both return false once the call is over.
template <typename Request>
struct Stream {
  std::function<bool(Request&)> read;
  std::function<bool(v1::Rendering)> write;
  std::function<void()> cancel;  ///< Makes a waiting `read` return.
  Wanted wanted;
};

void ServeSteps(const Backend& backend, const Stream<v1::StepRequest>& stream);

/// Throws Error if the session is unknown.
void ServeWatch(const Backend& backend, const Stream<v1::WatchRequest>& stream);

/// Throws Error.
void RenderOnce(const Backend& backend, const v1::RenderRequest& request,
                const Stream<v1::RenderRequest>& stream);

}  // namespace farlight
