#include "server/server.h"

#include <spdlog/spdlog.h>
#include <tbb/global_control.h>

#include <cstdlib>
#include <optional>

#include "renderer/core/machine.h"
#include "renderer/raster/raster_engine.h"
#include "server/grpc/grpc_server.h"
#include "server/http/http_server.h"

namespace farlight {
namespace {

void DrawTestFrame(RenderWorker& worker) {
  const DrawRequest request{{.camera = {.size = {16, 16}}}, 1 << kDepthLayer};
  Scene empty;
  const DrawnFrames drawn = worker.Enqueue(empty.TakeSnapshot(), {request}).get();
  if (!std::isinf(*drawn.frames[0][kDepthLayer].samples<float>())) {
    Fail(ErrorCode::kUnavailable, "{} drew a test frame wrongly", worker.device().renderer);
  }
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
  explicit Parts(const ServerOptions& options)
      : assets(options.cache_folder, {.program = options.program}),
        sessions(options.max_sessions) {}

  tbb::global_control threads{tbb::global_control::max_allowed_parallelism,
                              static_cast<size_t>(CpuBudget())};
  WorkerPool workers;
  AssetStore assets;
  SessionTable sessions;
  std::unique_ptr<GrpcServer> grpc;
  std::unique_ptr<HttpServer> http;
};

Server::Server(const ServerOptions& options) : parts_(std::make_unique<Parts>(options)) {
  for (const DeviceInfo& device : ChooseDevices(gl::ThisMachine(), options.devices)) {
    auto worker = std::make_unique<RenderWorker>(device, [&] { return MakeRasterEngine(device); });
    DrawTestFrame(*worker);
    parts_->workers.Add(std::move(worker));
  }
  parts_->grpc = std::make_unique<GrpcServer>(
      Backend{parts_->assets, parts_->sessions, parts_->workers,
              SessionTable::Seconds(options.lease_s), options.cache_folder},
      options.grpc_address);
  if (!options.http_address.empty())
    parts_->http = std::make_unique<HttpServer>(options.http_address);
  for (size_t i = 0; i < parts_->workers.size(); ++i) {
    const DeviceInfo& device = parts_->workers[i].device();
    spdlog::info("drawing on device {}, with OpenGL {}", gl::Describe(device), device.api_version);
  }
}

Server::~Server() = default;

std::string Server::grpc_address() const { return parts_->grpc->address(); }

std::string Server::http_address() const { return parts_->http ? parts_->http->address() : ""; }

std::shared_ptr<grpc::Channel> Server::InProcessChannel() {
  return parts_->grpc->InProcessChannel();
}

}  // namespace farlight
