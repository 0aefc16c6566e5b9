#include "server/grpc/unreadable.h"

#include <google/protobuf/stubs/logging.h>

#include <utility>

#include "renderer/core/metrics.h"

namespace farlight {
namespace {

namespace hooks = grpc::experimental;

thread_local std::string unreadable;

class Reporter : public hooks::Interceptor {
  void Intercept(hooks::InterceptorBatchMethods* call) override {
    if (call->QueryInterceptionHookPoint(hooks::InterceptionHookPoints::PRE_SEND_STATUS)) {
      std::string cause = TakeUnreadable();
      const grpc::Status status = call->GetSendStatus();
      if (cause.empty() && status.error_code() == grpc::INTERNAL && status.error_message().empty())
        cause = "the request is not the message that this call takes";
      if (!cause.empty()) {
        metrics::bad_requests.Add();
        call->ModifySendStatus({grpc::INVALID_ARGUMENT, cause});
      }
    }
    call->Proceed();
  }
};

class Factory : public hooks::ServerInterceptorFactoryInterface {
  hooks::Interceptor* CreateServerInterceptor(hooks::ServerRpcInfo* /*info*/) override {
    return new Reporter;
  }
};

}  // namespace

std::string TakeUnreadable() { return std::exchange(unreadable, {}); }

std::unique_ptr<hooks::ServerInterceptorFactoryInterface> MakeUnreadableReporter() {
  google::protobuf::SetLogHandler([](google::protobuf::LogLevel /*level*/, const char* /*file*/,
                                     int /*line*/, const std::string& message) {
    const size_t end = message.find(" when parsing");
    if (end != std::string::npos) unreadable = message.substr(0, end);
  });
  return std::make_unique<Factory>();
}

}  // namespace farlight
