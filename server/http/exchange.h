// One HTTP request and its answer, apart from Beast's own types.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "renderer/core/flag_limits.h"

namespace farlight::http {

struct Response {
  int status = 200;
  std::string type = "text/plain; charset=utf-8";
  std::string body;
};

/// Every call blocks. After Upgrade, one thread may receive while another sends.
class Exchange {
 public:
  virtual ~Exchange() = default;

  /// Empty if there is none. `name` is in lower case.
  std::string Header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
  }

  /// Passes on the body in pieces. Throws Error if it is over the limit, or stalls.
  virtual void ReadBody(const limits::Limit& limit,
                        const std::function<void(std::string_view)>& take) = 0;

  /// Makes it a WebSocket, after which there is no Response. Throws Error if it asks for none.
  virtual void Upgrade() = 0;
  /// Nothing once the socket has closed.
  virtual std::optional<std::string> Receive() = 0;
  virtual bool Send(std::string_view bytes) = 0;

  /// Whether the client is still there.
  virtual bool open() const = 0;
  virtual void Shut() = 0;

  std::string method;
  std::string path;  ///< Without its query.
  std::map<std::string, std::string> headers;
};

/// It may throw Error, which is answered with the status that suits it.
using Handler = std::function<Response(Exchange&)>;

}  // namespace farlight::http
