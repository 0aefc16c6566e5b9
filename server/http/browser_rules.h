// Any web page can post a form or open a WebSocket to a server on the same machine, and by
// rebinding its own name can read the answers. These checks refuse both.
#pragma once

#include <vector>

#include "server/http/exchange.h"

namespace farlight::http {

/// Throws Error unless the request is for localhost, an IP address or one of `names`.
void CheckHost(const Exchange& exchange, const std::vector<std::string>& names);

/// Throws Error if a page of another origin sent it, unless that is one of `origins`.
void CheckOrigin(const Exchange& exchange, const std::vector<std::string>& origins);

}  // namespace farlight::http
