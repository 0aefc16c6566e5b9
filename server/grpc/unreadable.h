// gRPC answers a request that it cannot parse with an empty status, or ends its stream as if all
// were well. Protobuf logs which field is not UTF-8, on the thread that reads it.
#pragma once

#include <grpcpp/support/server_interceptor.h>

#include <memory>
#include <string>

namespace farlight {

/// Returns and forgets what was wrong with the last request that this thread read, if anything.
std::string TakeUnreadable();

/// It makes that the status of the thread's call.
std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface> MakeUnreadableReporter();

}  // namespace farlight
