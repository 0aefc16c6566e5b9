#include "server/http/browser_rules.h"

#include <arpa/inet.h>

#include <algorithm>

#include "renderer/core/error.h"
#include "renderer/core/text.h"

namespace farlight::http {
namespace {

bool Among(const std::string& text, const std::vector<std::string>& list) {
  return std::ranges::any_of(list,
                             [&](const std::string& each) { return Lowercase(each) == text; });
}

}  // namespace

void CheckHost(const Exchange& exchange, const std::vector<std::string>& names) {
  // The port is ignored, so that tunnels work.
  const std::string host = Lowercase(exchange.Header("host"));
  const bool six = host.starts_with('[');
  const std::string name =
      six ? host.substr(1, host.find(']') - 1) : host.substr(0, host.find(':'));
  in6_addr address{};
  if (name == "localhost" || inet_pton(six ? AF_INET6 : AF_INET, name.c_str(), &address) == 1 ||
      Among(name, names))
    return;
  Fail(ErrorCode::kPermissionDenied,
       "the server does not answer to the name {}; --allow-host adds one", Quoted(name));
}

void CheckOrigin(const Exchange& exchange, const std::vector<std::string>& origins) {
  if (!exchange.headers.contains("origin")) return;
  const std::string origin = Lowercase(exchange.Header("origin"));
  const std::string host = Lowercase(exchange.Header("host"));
  if (origin == "http://" + host || origin == "https://" + host ||
      (origin != "null" && Among(origin, origins)))
    return;
  Fail(ErrorCode::kPermissionDenied,
       "pages from {} may not use the server; --allow-origin adds one", Quoted(origin));
}

}  // namespace farlight::http
