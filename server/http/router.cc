#include "server/http/router.h"

#include "renderer/core/machine.h"
#include "renderer/core/text.h"
#include "server/http/browser_rules.h"

namespace farlight::http {

Response Router::operator()(Exchange& exchange) const {
  std::string& path = exchange.path;
  const bool probe = path == "/healthz" || path == "/readyz" || path == "/metrics";
  // Load balancers use names of their own.
  if (loopback || !probe) CheckHost(exchange, hosts);
  CheckOrigin(exchange, origins);
  if (probe) {
    if (exchange.method != "GET" && exchange.method != "HEAD")
      return {.status = 405, .body = "use GET\n"};
    if (path == "/readyz" && !intake.ready()) return {.status = 503, .body = "not ready\n"};
    if (path != "/metrics") return {.body = "ok\n"};
    metrics::memory_bytes.Set(static_cast<double>(HeldMemoryBytes()));
    return {200, "text/plain; version=0.0.4", metrics::Report()};
  }
  // Neither a link nor Drake can send a header.
  const std::string_view prefix = "/token/";
  std::optional<std::string> token;
  if (const size_t end = path.find('/', prefix.size()); path.starts_with(prefix)) {
    if (end == std::string::npos)
      Fail(ErrorCode::kNotFound, "the address needs a / after its token");
    token = PercentDecoded(path.substr(prefix.size(), end - prefix.size()));
    path.erase(0, end);
  }
  const Backend& backend =
      token ? gate.Admit(*token) : gate.AdmitBearer(exchange.Header("authorization"));
  return (path == "/render" || path.starts_with("/render/") ? drake : viewer)(backend, exchange);
}

}  // namespace farlight::http
