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
  View view{.camera = {.size = {16, 16}}};
  view.outputs.set(kDepth);
  Scene empty;
  const DrawnFrames drawn = worker.Enqueue(empty.TakeSnapshot(), {view}).get();
  if (!std::isinf(*drawn.frames[0][kDepth].samples<float>())) {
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
  RenderWorker worker{[] { return MakeRasterEngine(); }};
  AssetStore assets;
  SessionTable sessions;
  std::unique_ptr<GrpcServer> grpc;
  std::unique_ptr<HttpServer> http;
};

Server::Server(const ServerOptions& options) : parts_(std::make_unique<Parts>(options)) {
  DrawTestFrame(parts_->worker);
  parts_->grpc =
      std::make_unique<GrpcServer>(Backend{parts_->assets, parts_->sessions, parts_->worker,
                                           SessionTable::Seconds(options.lease_s)},
                                   options.grpc_address);
  if (!options.http_address.empty())
    parts_->http = std::make_unique<HttpServer>(options.http_address);
  const DeviceInfo& device = parts_->worker.device();
  spdlog::info("drawing on the {}: {}, OpenGL {}", device.gpu ? "GPU" : "CPU, as no GPU was found",
               device.renderer, device.api_version);
}

Server::~Server() = default;

std::string Server::grpc_address() const { return parts_->grpc->address(); }

std::string Server::http_address() const { return parts_->http ? parts_->http->address() : ""; }

std::shared_ptr<grpc::Channel> Server::InProcessChannel() {
  return parts_->grpc->InProcessChannel();
}

}  // namespace farlight
