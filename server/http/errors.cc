#include "server/http/errors.h"

#include "renderer/core/json.h"
#include "server/service/backend.h"

namespace farlight::http {

Response ResponseTo(const std::exception& exception) {
  static const std::map<ErrorCode, int> kStatuses{
      {ErrorCode::kInvalidArgument, 400},   {ErrorCode::kUnauthenticated, 401},
      {ErrorCode::kPermissionDenied, 403},  {ErrorCode::kNotFound, 404},
      {ErrorCode::kResourceExhausted, 413}, {ErrorCode::kUnavailable, 503}};
  const Error error = Reported(exception);
  int status = kStatuses.contains(error.code()) ? kStatuses.at(error.code()) : 500;
  if (std::string_view(error.what()).starts_with("the server is busy")) status = 503;
  return {status, "application/json",
          Json{{"error", true}, {"message", error.what()}, {"code", status}}.dump()};
}

}  // namespace farlight::http
