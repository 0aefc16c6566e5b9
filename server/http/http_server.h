#pragma once

#include <memory>
#include <string>

namespace farlight {

/// Answers GET /healthz and /readyz for load balancers, on a thread of its own. Start it once the
/// service is ready, and end it first.
class HttpServer {
 public:
  /// `address` is HOST:PORT, where port 0 takes a free one. Throws Error if it cannot listen there.
  explicit HttpServer(const std::string& address);
  ~HttpServer();

  /// With the port that was taken.
  const std::string& address() const { return address_; }

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
  std::string address_;
};

}  // namespace farlight
