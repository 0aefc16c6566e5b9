// gRPC's synchronous API gives each call a thread, so handlers may wait for an import or a frame.
// Its callback API runs on as few as two threads, and needs a state machine for each stream.
#include "server/grpc/grpc_server.h"

#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <spdlog/spdlog.h>

#include "farlight/v1/service.grpc.pb.h"
#include "grpc/health/v1/health.pb.h"
#include "renderer/core/machine.h"
#include "renderer/core/text.h"
#include "server/grpc/streams.h"
#include "server/wire/edit.h"
#include "server/wire/fields.h"
#include "server/wire/meter.h"
#include "server/wire/rendering.h"
#include "server/wire/view.h"

namespace farlight {
namespace {

using grpc::ServerContext;
using grpc::Status;

// The one place where an Error becomes a status.
template <typename Work>
Status Guarded(const Work& work) {
  try {
    work();
    return Status::OK;
  } catch (const std::exception& exception) {
    const Error error = AsError(exception);
    const std::string message = Printable(error.what());
    spdlog::log(error.code() == ErrorCode::kInternal ? spdlog::level::err : spdlog::level::info,
                "refused: {}", message);
    return {static_cast<grpc::StatusCode>(error.code()), message};
  }
}

std::function<bool()> Wanted(ServerContext* context) {
  return [=] { return !context->IsCancelled(); };
}

template <typename Request>
Stream<Request> Wrap(ServerContext* context,
                     grpc::ServerReaderWriter<v1::Rendering, Request>* stream) {
  return {[=](Request& request) { return stream->Read(&request); },
          [=](const v1::Rendering& rendering) { return stream->Write(rendering); },
          [=] { context->TryCancel(); }, Wanted(context)};
}

class Service final : public v1::RenderService::Service {
 public:
  explicit Service(const Backend& backend) : backend_(backend) {}

  Status GetServerInfo(ServerContext* /*context*/, const v1::GetServerInfoRequest* /*request*/,
                       v1::ServerInfo* info) override {
    const DeviceInfo& device = backend_.workers[0].device();
    info->set_version(FARLIGHT_VERSION);
    info->set_renderer(device.renderer);
    info->set_gl_version(device.api_version);
    info->set_gpu(device.gpu);
    info->set_open_sessions(backend_.sessions.size());
    info->set_peak_memory_bytes(PeakMemoryBytes());
    for (size_t i = 0; i < backend_.workers.size(); ++i) {
      const DeviceInfo& each = backend_.workers[i].device();
      v1::Device& listed = *info->add_devices();
      listed.set_index(each.index);
      listed.set_uuid(each.uuid);
      listed.set_renderer(each.renderer);
      listed.set_gpu(each.gpu);
      listed.set_sessions(backend_.workers.sessions(i));
    }
    v1::Limits& published = *info->mutable_limits();
    published.set_max_sessions(backend_.sessions.capacity());
    published.set_max_image_side(limits::kImageSide);
    published.set_max_step_pixels(limits::kStepPixels);
    published.set_max_upload_bytes(limits::kUploadBytes);
    published.set_max_message_bytes(limits::kMessageBytes);
    return Status::OK;
  }

  Status Upload(ServerContext* /*context*/, grpc::ServerReader<v1::UploadRequest>* reader,
                v1::UploadResponse* /*response*/) override {
    return Guarded([&] {
      v1::UploadRequest piece;
      reader->Read(&piece);
      farlight::Upload upload(backend_.assets.blobs(), piece.digest());
      do {
        upload.Append(piece.data());
      } while (reader->Read(&piece));
      upload.Commit();
    });
  }

  Status OpenSession(ServerContext* context, const v1::OpenSessionRequest* request,
                     v1::OpenSessionResponse* response) override {
    return Guarded([&] {
      const double lease_s = request->has_lease_s()
                                 ? wire::Number("lease_s", request->lease_s(),
                                                {1e-3, 86400, "seconds, above 0 and up to 86400"})
                                 : backend_.default_lease.count();
      backend_.sessions.CheckRoom();
      const wire::LoadedEdit scene =
          wire::LoadScene(request->scene(), backend_.assets, request->record());
      if (!wire::Report(scene, *response)) return;
      const auto session = std::make_shared<Session>(
          backend_.workers.Assign(),
          request->record() ? std::make_unique<Recording>(backend_.recording_folder) : nullptr);
      session->Update(scene.script, scene.entry);
      if (context->IsCancelled()) return;  // No one would learn its id.
      for (const std::string& name : session->CameraNames()) response->add_cameras(name);
      response->set_lease_s(lease_s);
      response->set_session(backend_.sessions.Add(session, SessionTable::Seconds(lease_s)));
    });
  }

  Status RenewLease(ServerContext* /*context*/, const v1::RenewLeaseRequest* request,
                    v1::RenewLeaseResponse* response) override {
    return Guarded(
        [&] { response->set_lease_s(backend_.sessions.Renew(request->session()).count()); });
  }

  Status CloseSession(ServerContext* /*context*/, const v1::CloseSessionRequest* request,
                      v1::CloseSessionResponse* /*response*/) override {
    return Guarded([&] { backend_.sessions.Close(request->session()); });
  }

  Status GetRecording(ServerContext* /*context*/, const v1::GetRecordingRequest* request,
                      grpc::ServerWriter<v1::RecordingPiece>* writer) override {
    return Guarded([&] {
      const auto session = backend_.sessions.Pin(request->session());
      if (session->recording() == nullptr) Reject("the session was not opened with 'record'");
      session->recording()->Read([&](const std::string& path, std::string_view bytes) {
        v1::RecordingPiece piece;
        piece.set_path(path);
        piece.mutable_data()->assign(bytes);
        return writer->Write(piece);
      });
    });
  }

  Status Update(ServerContext* /*context*/, const v1::UpdateRequest* request,
                v1::UpdateResponse* response) override {
    return Guarded([&] {
      const auto session = backend_.sessions.Pin(request->session());
      const wire::LoadedEdit edit =
          wire::LoadEdit(*request, backend_.assets, session->recording() != nullptr);
      if (wire::Report(edit, *response))
        response->set_scene_version(session->Update(edit.script, edit.entry));
    });
  }

  Status Step(ServerContext* context,
              grpc::ServerReaderWriter<v1::Rendering, v1::StepRequest>* stream) override {
    return Guarded([&] { ServeSteps(backend_, Wrap(context, stream)); });
  }

  Status Watch(ServerContext* context,
               grpc::ServerReaderWriter<v1::Rendering, v1::WatchRequest>* stream) override {
    return Guarded([&] { ServeWatch(backend_, Wrap(context, stream)); });
  }

  Status Render(ServerContext* context, const v1::RenderRequest* request,
                grpc::ServerWriter<v1::Rendering>* writer) override {
    return Guarded([&] {
      wire::SendInChunks(RenderOnce(backend_, *request, Wanted(context)),
                         [&](const v1::Rendering& part) { return writer->Write(part); });
    });
  }

  Status Measure(ServerContext* context, const v1::MeasureRequest* request,
                 v1::MeasureResponse* response) override {
    return Guarded([&] {
      const auto session = backend_.sessions.Pin(request->session());
      const auto [snapshot, settings] = session->Current();
      const std::vector<trace::MeterPoint> points = wire::ReadMeterPoints(*request);
      wire::WriteIrradiance(
          trace::Measure(*snapshot, points, wire::ReadMeterSettings(*request, settings),
                         Wanted(context)),
          *response);
    });
  }

  Status MeasureLights(ServerContext* context, const v1::MeasureLightsRequest* request,
                       v1::MeasureLightsResponse* response) override {
    return Guarded([&] {
      const auto session = backend_.sessions.Pin(request->session());
      wire::WriteLightReport(
          ReportLights(backend_.workers[session->device()],
                       session->Look(wire::ReadView(request->view(), "view")), Wanted(context)),
          *response);
    });
  }

 private:
  Backend backend_;
};

// gRPC tells why it cannot listen only in its log.
thread_local std::string last_system_error;

void ForwardLog(gpr_log_func_args* entry) {
  const std::string_view message = entry->message;
  const std::string_view mark = "os_error:\"";
  if (const size_t at = message.rfind(mark); at != std::string_view::npos) {
    const std::string_view rest = message.substr(at + mark.size());
    last_system_error = rest.substr(0, rest.find('"'));
  }
  spdlog::debug("gRPC: {}", Printable(message));
}

}  // namespace

GrpcServer::GrpcServer(const Backend& backend, const std::string& address)
    : service_(std::make_unique<Service>(backend)) {
  gpr_set_log_function(ForwardLog);
  grpc::EnableDefaultHealthCheckService(true);
  grpc::health::v1::HealthCheckRequest::descriptor();  // Links it in, for reflection.
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  builder.RegisterService(service_.get());
  builder.SetMaxReceiveMessageSize(limits::kMessageBytes);
  // Or a second server would share the port without a word.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Pings find a vanished client, whose streams would otherwise keep its sessions. It has a
  // whole lease to answer, as it may only be stopped in a debugger.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS,
                             static_cast<int>(1000 * backend.default_lease.count()) + 10'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5'000);
  int port = 0;
  if (!address.empty()) builder.AddListeningPort(address, grpc::InsecureServerCredentials(), &port);
  last_system_error = "the host is not known";
  server_ = builder.BuildAndStart();
  if (!server_)
    Fail(ErrorCode::kUnavailable, "cannot listen for gRPC on {}: {}", Printable(address),
         last_system_error);
  server_->GetHealthCheckService()->SetServingStatus(v1::RenderService::service_full_name(), true);
  if (!address.empty())
    address_ = fmt::format("{}:{}", address.substr(0, address.rfind(':')), port);
}

GrpcServer::~GrpcServer() {
  server_->Shutdown(std::chrono::system_clock::now() + std::chrono::seconds(1));
}

std::shared_ptr<grpc::Channel> GrpcServer::InProcessChannel() {
  return server_->InProcessChannel({});
}

}  // namespace farlight
