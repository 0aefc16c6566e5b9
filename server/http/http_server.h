#pragma once

#include <condition_variable>
#include <set>

#include "server/http/exchange.h"
#include "server/net/listener.h"
#include "server/net/socket.h"

namespace farlight::http {

/// Gives each connection a thread, so that a handler may wait for an import or a frame.
class HttpServer {
 public:
  HttpServer(net::Listener& listener, net::TlsContext tls, Handler handler);
  /// Closes the connections, and waits for their threads.
  ~HttpServer();

 private:
  void Take(int descriptor);

  net::Listener& listener_;
  net::TlsContext tls_;
  Handler handler_;
  std::mutex mutex_;
  std::condition_variable ended_;
  std::set<const net::Socket*> sockets_;
};

}  // namespace farlight::http
