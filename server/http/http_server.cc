#include "server/http/http_server.h"

#include <spdlog/spdlog.h>

#include "renderer/core/metrics.h"
#include "server/http/connection.h"

namespace farlight::http {
namespace {

// These many more are told why they are refused. The rest are only closed.
constexpr size_t kRefusals = 32;

}  // namespace

HttpServer::HttpServer(net::Listener& listener, net::TlsContext tls, Handler handler)
    : listener_(listener), tls_(std::move(tls)), handler_(std::move(handler)) {
  listener_.Start([this](int descriptor) { Take(descriptor); });
}

HttpServer::~HttpServer() {
  listener_.Stop();
  std::unique_lock lock(mutex_);
  for (const net::Socket* socket : sockets_) socket->Shut();
  ended_.wait(lock, [&] { return sockets_.empty(); });
}

void HttpServer::Take(int descriptor) try {
  auto owned = std::make_unique<net::Socket>(descriptor, tls_);
  const net::Socket* key = owned.get();
  const std::scoped_lock lock(mutex_);
  const size_t count = sockets_.size() + 1;
  if (count > limits::connections.value + kRefusals) return;
  std::thread([this, count, socket = std::move(owned)]() mutable {
    Converse(*socket, [&](Exchange& exchange) {
      limits::connections.Check(count, "the server is busy: {} connections would be open");
      return handler_(exchange);
    });
    const std::scoped_lock relock(mutex_);
    sockets_.erase(socket.get());
    socket.reset();
    metrics::connections.Add(-1);
    ended_.notify_all();
  }).detach();
  sockets_.insert(key);
  metrics::connections.Add();
} catch (const std::system_error& error) {
  spdlog::warn("dropped a connection, as no thread could be started: {}", error.what());
}

}  // namespace farlight::http
