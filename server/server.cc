#include "server/server.h"

#include <spdlog/spdlog.h>
#include <tbb/global_control.h>

#include <cstdlib>
#include <optional>

#include "renderer/core/machine.h"
#include "renderer/raster/raster_engine.h"
#include "server/drake/endpoint.h"
#include "server/grpc/grpc_server.h"
#include "server/http/http_server.h"
#include "server/http/router.h"
#include "server/viewer/viewer.h"
#include "server/wire/edit.h"

namespace farlight {
namespace {

// A square fills the view, 2 m away. With `colour`, the programs of a plain scene get compiled
// too, and the threads that shade are started.
void DrawTestFrame(const Backend& backend, RenderWorker& worker, bool colour) {
  v1::SceneSource source;
  source.set_json(
      R"({"objects": [{"name": "a", "plane": {"size": [9, 9]}, "pose": {"position": [0, 0, 2]}}]})");
  Session session;
  session.Update(wire::LoadScene(source, backend.assets, false).script);
  DrawRequest request{{.camera = {.size = {128, 128}}}, 1 << kDepthLayer};
  request.layers[kColorLayer] = colour;
  const DrawnFrames drawn = worker.Enqueue(session.Current().first, {request}).get();
  if (!(std::abs(*drawn.frames[0][kDepthLayer].samples<float>() - 2) < 1e-3))
    Fail(ErrorCode::kUnavailable, "{} drew a test frame wrongly", worker.device().renderer);
}

}  // namespace

std::filesystem::path DefaultCacheFolder() {
  for (const auto& [variable, below] : {std::pair{"FARLIGHT_CACHE", ""},
                                        {"XDG_CACHE_HOME", "farlight"},
                                        {"HOME", ".cache/farlight"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return std::filesystem::path(value) / below;
  }
  return ".farlight-cache";
}

// In order of dependence: each part ends before those that it uses.
struct Server::Parts {
  struct Holder {
    Holder(const std::filesystem::path& folder, const ServerOptions& given, DiskCache& cache,
           Importer& importer)
        : assets(folder, cache, importer), sessions(given.max_sessions) {}
    AssetStore assets;
    SessionTable sessions;
  };

  explicit Parts(ServerOptions given) : options(std::move(given)) {}

  ServerOptions options;
  net::TlsContext tls = net::MakeTlsContext(options.tls);
  DiskCache disk{options.cache_folder};
  Importer importer{options.program};
  tbb::global_control threads{tbb::global_control::max_allowed_parallelism,
                              static_cast<size_t>(CpuBudget())};
  std::unique_ptr<net::Listener> grpc_port;
  std::unique_ptr<net::Listener> http_port;
  std::string token;
  WorkerPool workers;
  Intake intake{workers};
  std::list<Holder> holders;
  Gate gate;
  drake::Endpoint drake;
  std::unique_ptr<GrpcServer> grpc;
  std::unique_ptr<http::HttpServer> http;
};

Server::Server(const ServerOptions& options) : parts_(std::make_unique<Parts>(options)) {
  Parts& p = *parts_;
  KeepFreeMemory();
  if (!options.grpc_address.empty())
    p.grpc_port = std::make_unique<net::Listener>(options.grpc_address, "gRPC");
  if (!options.http_address.empty())
    p.http_port = std::make_unique<net::Listener>(options.http_address, "HTTP");
  for (const DeviceInfo& device : ChooseDevices(gl::ThisMachine(), options.devices)) {
    p.workers.Add(
        std::make_unique<RenderWorker>(device, [device] { return MakeRasterEngine(device); }));
    spdlog::info("drawing on device {}, with OpenGL {}", gl::Describe(device), device.api_version);
  }
  const bool wide =
      (p.grpc_port && !p.grpc_port->loopback()) || (p.http_port && !p.http_port->loopback());
  const std::vector<std::string> tokens =
      !options.tokens.empty() ? options.tokens : std::vector{wide ? RandomId() : ""};
  p.token = tokens.front();
  for (const std::string& token : tokens) {
    // A token that is made anew at each start would find a cold cache.
    const std::filesystem::path folder =
        options.tokens.empty()
            ? options.cache_folder
            : options.cache_folder / "holders" / DigestOf("folder " + token).substr(0, 32);
    Parts::Holder& holder = p.holders.emplace_back(folder, options, p.disk, p.importer);
    p.gate.Add(token, {holder.assets, holder.sessions, p.workers, p.intake,
                       SessionTable::Seconds(options.lease_s), options.cache_folder, http_address(),
                       options.node, options.public_url});
  }
  for (size_t i = 0; i < p.workers.size(); ++i)
    DrawTestFrame(p.gate.Admit(p.token), p.workers[i], p.grpc_port != nullptr);
  p.grpc = std::make_unique<GrpcServer>(p.gate, p.grpc_port.get(), options.tls, options.lease_s);
}

void Server::OpenHttp() {
  Parts& p = *parts_;
  const ServerOptions& options = p.options;
  if (!p.http_port) return;
  p.http = std::make_unique<http::HttpServer>(
      *p.http_port, p.tls,
      http::Router{p.gate, p.intake, p.http_port->loopback(), options.allowed_hosts,
                   options.allowed_origins, viewer::Serve,
                   std::bind_front(&drake::Endpoint::Serve, &p.drake)});
}

Server::~Server() = default;

std::string Server::grpc_address() const {
  return parts_->grpc_port ? parts_->grpc_port->address() : "";
}

std::string Server::http_address() const {
  return parts_->http_port ? parts_->http_port->address() : "";
}

const std::string& Server::token() const { return parts_->token; }

void Server::AddPreset(const std::string& name, const std::string& session) {
  parts_->drake.AddPreset(name, *parts_->gate.Admit(token()).sessions.Pin(session));
}

void Server::CheckHealth() { parts_->grpc->SetReady(parts_->intake.ready()); }

bool Server::Drain(std::chrono::milliseconds patience) {
  parts_->intake.StopAdmitting();
  CheckHealth();
  return parts_->intake.WaitUntilIdle(patience);
}

std::shared_ptr<grpc::Channel> Server::InProcessChannel() {
  return parts_->grpc->InProcessChannel();
}

}  // namespace farlight
