#include "server/net/listener.h"

#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

#include "renderer/core/error.h"
#include "renderer/core/text.h"

namespace farlight::net {
namespace {

void Set(int socket, int level, int option, int value) {
  setsockopt(socket, level, option, &value, sizeof(value));
}

bool IsLoopback(const sockaddr* address) {
  if (address->sa_family == AF_INET)
    return ntohl(reinterpret_cast<const sockaddr_in*>(address)->sin_addr.s_addr) >> 24 == 127;
  return IN6_IS_ADDR_LOOPBACK(&reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr);
}

// It lies at the same place in both families.
uint16_t& PortOf(sockaddr* address) { return reinterpret_cast<sockaddr_in*>(address)->sin_port; }

}  // namespace

Listener::Listener(const std::string& address, std::string_view protocol) {
  const size_t colon = address.rfind(':');
  const std::string host = address.substr(0, colon);
  const std::string name = host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  std::string cause = "the host is not known";
  if (getaddrinfo(name.c_str(), address.substr(colon + 1).c_str(), &hints, &found) != 0)
    found = nullptr;
  uint16_t port = found != nullptr ? PortOf(found->ai_addr) : 0;
  for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
    const int made = socket(each->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    Set(made, SOL_SOCKET, SO_REUSEADDR, 1);
    PortOf(each->ai_addr) = port;
    socklen_t length = each->ai_addrlen;
    if (made < 0 || bind(made, each->ai_addr, length) != 0 || listen(made, SOMAXCONN) != 0) {
      cause = strerrordesc_np(errno);
      close(made);
      continue;
    }
    getsockname(made, each->ai_addr, &length);
    port = PortOf(each->ai_addr);
    loopback_ &= IsLoopback(each->ai_addr);
    sockets_.push_back({made, POLLIN, 0});
  }
  if (found != nullptr) freeaddrinfo(found);
  if (sockets_.empty())
    Fail(ErrorCode::kUnavailable, "cannot listen for {} on {}: {}", protocol, Printable(address),
         cause);
  address_ = fmt::format("{}:{}", host, ntohs(port));
}

Listener::~Listener() {
  Stop();
  for (const pollfd& each : sockets_) close(each.fd);
}

void Listener::Start(std::function<void(int)> take) {
  thread_ = std::jthread(
      [this, take = std::move(take), waits = sockets_](const std::stop_token& stop) mutable {
        while (poll(waits.data(), waits.size(), 200), !stop.stop_requested()) {
          for (const pollfd& each : sockets_) {
            const int client = accept4(each.fd, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK);
            // With no descriptor free, trying again at once would spin.
            if (client < 0 && errno != EAGAIN)
              std::this_thread::sleep_for(std::chrono::milliseconds(20));
            if (client < 0) continue;
            Set(client, IPPROTO_TCP, TCP_NODELAY, 1);
            Set(client, SOL_SOCKET, SO_KEEPALIVE, 1);
            Set(client, IPPROTO_TCP, TCP_KEEPIDLE, 30);
            Set(client, IPPROTO_TCP, TCP_KEEPINTVL, 5);
            take(client);
          }
        }
      });
}

void Listener::Stop() {
  thread_.request_stop();
  for (const pollfd& each : sockets_) shutdown(each.fd, SHUT_RDWR);
  if (thread_.joinable()) thread_.join();
}

}  // namespace farlight::net
