#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace farlight {

/// The values are gRPC's status codes.
enum class ErrorCode {
  kCancelled = 1,
  kInvalidArgument = 3,
  kNotFound = 5,
  kPermissionDenied = 7,
  kResourceExhausted = 8,
  kInternal = 13,
  kUnavailable = 14,
  kUnauthenticated = 16,
};

/// A failure to report to a user. Its text says where, what was found and what was allowed.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

/// The graphics device was reset, and all that was on it is gone.
class ContextLost : public Error {
 public:
  ContextLost() : Error(ErrorCode::kInternal, "the graphics device lost its context") {}
};

template <typename... Args>
[[noreturn]] void Fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(code, fmt::format(format, std::forward<Args>(args)...));
}

/// Refuses bad input.
template <typename... Args>
[[noreturn]] void Reject(fmt::format_string<Args...> format, Args&&... args) {
  Fail(ErrorCode::kInvalidArgument, format, std::forward<Args>(args)...);
}

/// Returns `work()`, with "`place`: " put in front of any Error that it throws.
template <typename Work>
decltype(auto) At(std::string_view place, Work&& work) {
  try {
    return std::forward<Work>(work)();
  } catch (const Error& error) {
    Fail(error.code(), "{}: {}", place, error.what());
  }
}

/// Returns any exception as an Error.
inline Error AsError(const std::exception& exception) {
  if (const auto* error = dynamic_cast<const Error*>(&exception)) return *error;
  if (dynamic_cast<const std::bad_alloc*>(&exception) != nullptr) {
    return {ErrorCode::kResourceExhausted, "out of memory"};
  }
  return {ErrorCode::kInternal, exception.what()};
}

}  // namespace farlight
