#pragma once

#include "server/http/exchange.h"
#include "server/net/socket.h"

namespace farlight::http {

/// Answers a connection's requests in turn, until it closes or stays silent.
void Converse(net::Socket& socket, const Handler& handler);

}  // namespace farlight::http
