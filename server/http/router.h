#pragma once

#include <vector>

#include "server/http/exchange.h"
#include "server/service/backend.h"

namespace farlight::http {

/// Says what each path is, and who may have it. Thread-safe.
struct Router {
  Response operator()(Exchange& exchange) const;

  const Gate& gate;
  const Intake& intake;
  bool loopback;
  std::vector<std::string> hosts;
  std::vector<std::string> origins;
  std::function<Response(const Backend&, Exchange&)>
      viewer;  ///< Gets the paths that are no other's.
  std::function<Response(const Backend&, Exchange&)> drake;  ///< Gets /render and all under it.
};

}  // namespace farlight::http
