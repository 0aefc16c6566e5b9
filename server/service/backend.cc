#include "server/service/backend.h"

#include <openssl/crypto.h>
#include <spdlog/spdlog.h>

#include "renderer/core/text.h"

namespace farlight {

void Gate::Add(const std::string& token, Backend backend) {
  backends_.emplace_back(token.empty() ? "" : DigestOf(token), std::move(backend));
}

const Backend& Gate::Admit(std::string_view token) const {
  const std::string digest = DigestOf(token);
  const Backend* found = nullptr;
  for (const auto& [known, backend] : backends_) {
    if (known.empty() || CRYPTO_memcmp(known.data(), digest.data(), digest.size()) == 0)
      found = &backend;
  }
  if (found == nullptr)
    Fail(ErrorCode::kUnauthenticated, "{}",
         token.empty() ? "this server needs a token" : "this server does not know the token");
  return *found;
}

const Backend& Gate::AdmitBearer(std::string_view header) const {
  const std::string_view scheme = "bearer ";
  return Admit(Lowercase(header.substr(0, scheme.size())) == scheme ? header.substr(scheme.size())
                                                                    : "");
}

Error Reported(const std::exception& exception) {
  const Error error = AsError(exception);
  const ErrorCode code = error.code();
  const std::string message = Printable(error.what());
  const bool fault = code == ErrorCode::kInternal;
  const bool limit = code == ErrorCode::kResourceExhausted || code == ErrorCode::kUnavailable;
  if (code != ErrorCode::kCancelled)
    (fault ? metrics::faults : limit ? metrics::refusals : metrics::bad_requests).Add();
  spdlog::log(fault ? spdlog::level::err : spdlog::level::debug, "refused: {}", message);
  return {code, message};
}

}  // namespace farlight
