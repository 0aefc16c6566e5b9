// gRPC's synchronous API gives each call a thread, so handlers may wait for an import or a frame.
// Its callback API runs on as few as two threads, and needs a state machine for each stream.
#include "server/grpc/grpc_service.h"

#include "farlight/v1/service.grpc.pb.h"
#include "renderer/core/flag_limits.h"
#include "server/grpc/unreadable.h"
#include "server/service/streams.h"
#include "server/wire/meter.h"
#include "server/wire/rendering.h"
#include "server/wire/view.h"

namespace farlight {
namespace {

using grpc::ServerContext;
using grpc::Status;

Wanted WantedBy(ServerContext* context) {
  return [=] { return !context->IsCancelled(); };
}

template <typename Request, typename Writer>
Stream<Request> Wrap(ServerContext* context, Writer* writer) {
  Stream<Request> stream{.write =
                             [=](v1::Rendering&& rendering) {
                               return wire::SendInChunks(
                                   std::move(rendering),
                                   [=](const v1::Rendering& part) { return writer->Write(part); });
                             },
                         .cancel = [=] { context->TryCancel(); },
                         .wanted = WantedBy(context)};
  if constexpr (requires(Request* request) { writer->Read(request); })
    stream.read = [=](Request& request) { return writer->Read(&request); };
  return stream;
}

class Service final : public v1::RenderService::Service {
 public:
  explicit Service(const Gate& gate) : gate_(gate) {}

  Status GetServerInfo(ServerContext* context, const v1::GetServerInfoRequest* /*request*/,
                       v1::ServerInfo* info) override {
    return Guarded(context,
                   [&](const Backend& backend) { *info = farlight::GetServerInfo(backend); });
  }

  Status Upload(ServerContext* context, grpc::ServerReader<v1::UploadRequest>* reader,
                v1::UploadResponse* /*response*/) override {
    return Guarded(context, [&](const Backend& backend) {
      v1::UploadRequest piece;
      reader->Read(&piece);
      farlight::Upload upload(backend.assets.blobs(), piece.digest());
      do {
        upload.Append(piece.data());
      } while (reader->Read(&piece));
      upload.Commit();
    });
  }

  Status OpenSession(ServerContext* context, const v1::OpenSessionRequest* request,
                     v1::OpenSessionResponse* response) override {
    return Guarded(context, [&](const Backend& backend) {
      *response = farlight::OpenSession(backend, *request, WantedBy(context));
    });
  }

  Status RenewLease(ServerContext* context, const v1::RenewLeaseRequest* request,
                    v1::RenewLeaseResponse* response) override {
    return Guarded(context, [&](const Backend& backend) {
      response->set_lease_s(backend.sessions.Renew(request->session()).count());
    });
  }

  Status CloseSession(ServerContext* context, const v1::CloseSessionRequest* request,
                      v1::CloseSessionResponse* /*response*/) override {
    return Guarded(context,
                   [&](const Backend& backend) { backend.sessions.Close(request->session()); });
  }

  Status GetRecording(ServerContext* context, const v1::GetRecordingRequest* request,
                      grpc::ServerWriter<v1::RecordingPiece>* writer) override {
    return Guarded(context, [&](const Backend& backend) {
      const auto session = backend.sessions.Pin(request->session());
      if (session->recording() == nullptr) Reject("the session was not opened with 'record'");
      session->recording()->Read([&](const std::string& path, std::string_view bytes) {
        v1::RecordingPiece piece;
        piece.set_path(path);
        piece.mutable_data()->assign(bytes);
        return writer->Write(piece);
      });
    });
  }

  Status Update(ServerContext* context, const v1::UpdateRequest* request,
                v1::UpdateResponse* response) override {
    return Guarded(
        context, [&](const Backend& backend) { *response = farlight::Update(backend, *request); });
  }

  Status Step(ServerContext* context,
              grpc::ServerReaderWriter<v1::Rendering, v1::StepRequest>* stream) override {
    return Guarded(context, [&](const Backend& backend) {
      ServeSteps(backend, Wrap<v1::StepRequest>(context, stream));
    });
  }

  Status Watch(ServerContext* context,
               grpc::ServerReaderWriter<v1::Rendering, v1::WatchRequest>* stream) override {
    return Guarded(context, [&](const Backend& backend) {
      Stream<v1::WatchRequest> wrapped = Wrap<v1::WatchRequest>(context, stream);
      std::string fault;  // Another thread reads.
      wrapped.read = [&](v1::WatchRequest& request) {
        const bool read = stream->Read(&request);
        fault = TakeUnreadable();
        return read;
      };
      ServeWatch(backend, wrapped);
      if (!fault.empty()) Reject("{}", fault);
    });
  }

  Status Render(ServerContext* context, const v1::RenderRequest* request,
                grpc::ServerWriter<v1::Rendering>* writer) override {
    return Guarded(context, [&](const Backend& backend) {
      RenderOnce(backend, *request, Wrap<v1::RenderRequest>(context, writer));
    });
  }

  Status Measure(ServerContext* context, const v1::MeasureRequest* request,
                 v1::MeasureResponse* response) override {
    return Guarded(context, [&](const Backend& backend) {
      const Intake::Ticket ticket = backend.intake.Admit();
      const auto [snapshot, settings] = backend.sessions.Pin(request->session())->Current();
      const std::vector<trace::MeterPoint> points = wire::ReadMeterPoints(*request);
      wire::WriteIrradiance(
          trace::Measure(*snapshot, points, wire::ReadMeterSettings(*request, settings),
                         WantedBy(context)),
          *response);
    });
  }

  Status MeasureLights(ServerContext* context, const v1::MeasureLightsRequest* request,
                       v1::MeasureLightsResponse* response) override {
    return Guarded(context, [&](const Backend& backend) {
      const Intake::Ticket ticket = backend.intake.Admit();
      const auto session = backend.sessions.Pin(request->session());
      wire::WriteLightReport(
          ReportLights(backend.workers[session->device()],
                       session->Look(wire::ReadView(request->view(), "view")), WantedBy(context)),
          *response);
    });
  }

  Status GetTrackedCamera(ServerContext* context, const v1::GetTrackedCameraRequest* request,
                          v1::TrackedCamera* response) override {
    return Guarded(context, [&](const Backend& backend) {
      *response = farlight::GetTrackedCamera(backend, *request);
    });
  }

  Status FollowTrackedCamera(ServerContext* context, const v1::GetTrackedCameraRequest* request,
                             grpc::ServerWriter<v1::TrackedCamera>* writer) override {
    return Guarded(context, [&](const Backend& backend) {
      farlight::FollowTrackedCamera(
          backend, *request, WantedBy(context),
          [&](const v1::TrackedCamera& camera) { writer->Write(camera); });
    });
  }

  Status SetTrackedCamera(ServerContext* context, const v1::SetTrackedCameraRequest* request,
                          v1::TrackedCamera* response) override {
    return Guarded(context, [&](const Backend& backend) {
      *response = farlight::SetTrackedCamera(backend, *request);
    });
  }

 private:
  // The one place where a token becomes a backend, and an Error a status.
  Status Guarded(ServerContext* context, const std::function<void(const Backend&)>& work) const
      try {
    const metrics::Share counted(metrics::calls);
    limits::calls.Check(static_cast<uint64_t>(metrics::calls.value()),
                        "the server is busy: {} calls would be open");
    const auto header = context->client_metadata().find("authorization");
    const bool given = header != context->client_metadata().end();
    work(gate_.AdmitBearer(given ? std::string_view(header->second.data(), header->second.size())
                                 : ""));
    return Status::OK;
  } catch (const std::exception& exception) {
    const Error error = Reported(exception);
    return {static_cast<grpc::StatusCode>(error.code()), error.what()};
  }

  const Gate& gate_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeGrpcService(const Gate& gate) {
  return std::make_unique<Service>(gate);
}

}  // namespace farlight
