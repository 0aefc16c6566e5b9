#include "server/grpc/grpc_server.h"

#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <spdlog/spdlog.h>

#include "grpc/health/v1/health.pb.h"
#include "renderer/core/flag_limits.h"
#include "renderer/core/text.h"
#include "server/grpc/grpc_service.h"
#include "server/grpc/unreadable.h"

namespace farlight {
namespace {

std::shared_ptr<grpc::ServerCredentials> CredentialsOf(const net::TlsFiles& tls) {
  if (tls.certificate.empty()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs.push_back({ReadFile(tls.key), ReadFile(tls.certificate)});
  return grpc::SslServerCredentials(options);
}

}  // namespace

struct GrpcServer::Parts {
  std::unique_ptr<grpc::Service> service;
  net::Listener* listener;
  std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor> acceptor;
  std::unique_ptr<grpc::Server> server;
};

GrpcServer::GrpcServer(const Gate& gate, net::Listener* listener, const net::TlsFiles& tls,
                       double lease_s)
    : parts_(std::make_unique<Parts>(Parts{MakeGrpcService(gate), listener})) {
  gpr_set_log_function(
      [](gpr_log_func_args* entry) { spdlog::debug("gRPC: {}", Printable(entry->message)); });
  grpc::EnableDefaultHealthCheckService(true);
  grpc::health::v1::HealthCheckRequest::descriptor();  // Links it in, for reflection.
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  builder.RegisterService(parts_->service.get());
  std::vector<decltype(MakeUnreadableReporter())> interceptors;
  interceptors.push_back(MakeUnreadableReporter());
  builder.experimental().SetInterceptorCreators(std::move(interceptors));
  // With room to spare, so that a request a little over the limit gets our words and not gRPC's.
  builder.SetMaxReceiveMessageSize(
      static_cast<int>(std::min<uint64_t>(2 * limits::message_bytes.value, INT32_MAX)));
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS,
                             static_cast<int>(1000 * limits::header_s.value));
  // Pings find a vanished client, whose streams would otherwise keep its sessions. It has a
  // whole lease to answer, as it may only be stopped in a debugger.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS,
                             static_cast<int>(1000 * lease_s) + 10'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5'000);
  if (listener != nullptr) {
    parts_->acceptor = builder.experimental().AddExternalConnectionAcceptor(
        grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
        CredentialsOf(tls));
  }
  parts_->server = builder.BuildAndStart();
  if (!parts_->server)
    Fail(ErrorCode::kUnavailable, "gRPC did not start; --log-level debug shows why");
  SetReady(true);
  if (listener == nullptr) return;
  listener->Start([this](int socket) {
    grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters connection;
    connection.fd = socket;
    parts_->acceptor->HandleNewConnection(&connection);
  });
}

GrpcServer::~GrpcServer() {
  if (parts_->listener != nullptr) parts_->listener->Stop();
  parts_->server->Shutdown(std::chrono::system_clock::now() + std::chrono::milliseconds(200));
}

void GrpcServer::SetReady(bool ready) {
  for (const char* service : {"", "farlight.v1.RenderService"})
    parts_->server->GetHealthCheckService()->SetServingStatus(service, ready);
}

std::shared_ptr<grpc::Channel> GrpcServer::InProcessChannel() {
  return parts_->server->InProcessChannel({});
}

}  // namespace farlight
