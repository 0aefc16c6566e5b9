// The viewer's files, and the calls that they make under /api/. Those are no public interface.
#pragma once

#include "server/http/exchange.h"
#include "server/service/backend.h"

namespace farlight::viewer {

http::Response Serve(const Backend& backend, http::Exchange& exchange);

}  // namespace farlight::viewer
