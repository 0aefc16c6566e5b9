#pragma once

#include <poll.h>

#include <functional>
#include <string>
#include <thread>
#include <vector>

namespace farlight::net {

/// Listens on a TCP port. Unlike gRPC's own listener, it outlives a lack of descriptors.
class Listener {
 public:
  /// `address` is HOST:PORT, where port 0 takes a free one. Throws Error if it cannot listen there.
  Listener(const std::string& address, std::string_view protocol);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  /// With the port that was taken.
  const std::string& address() const { return address_; }
  bool loopback() const { return loopback_; }

  /// `take` gets each new socket, which does not block, on the listener's thread.
  void Start(std::function<void(int socket)> take);
  void Stop();

 private:
  std::vector<pollfd> sockets_;
  std::string address_;
  bool loopback_ = true;
  std::jthread thread_;
};

}  // namespace farlight::net
