#pragma once

#include <exception>

#include "server/http/exchange.h"

namespace farlight::http {

/// JSON with `error`, `message` and `code`, as Drake's other servers send it.
Response ResponseTo(const std::exception& exception);

}  // namespace farlight::http
