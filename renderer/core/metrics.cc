#include "renderer/core/metrics.h"

#include <fmt/core.h>

#include <vector>

namespace farlight::metrics {
namespace {

struct Entry {
  std::string_view series;
  std::string_view help;  // Empty after the first series of a name.
  const Metric* metric;
};

std::vector<Entry>& Entries() {
  static std::vector<Entry> entries;
  return entries;
}

}  // namespace

Metric::Metric(std::string_view series, std::string_view help) {
  Entries().push_back({series, help, this});
}

std::string Report() {
  std::string text;
  for (const auto& [series, help, metric] : Entries()) {
    const std::string_view name = series.substr(0, series.find('{'));
    if (!help.empty())
      text += fmt::format("# HELP farlight_{0} {1}\n# TYPE farlight_{0} {2}\n", name, help,
                          name.ends_with("_total") ? "counter" : "gauge");
    text += fmt::format("farlight_{} {}\n", series, metric->value());
  }
  return text;
}

Metric frames("frames_total", "Frames made");
Metric queue_seconds(R"(stage_seconds_total{stage="queue"})", "Where their time went");
Metric draw_seconds(R"(stage_seconds_total{stage="draw"})", "");
Metric readback_seconds(R"(stage_seconds_total{stage="readback"})", "");
Metric encode_seconds(R"(stage_seconds_total{stage="encode"})", "");
Metric queue("queue", "Requests that are accepted and not yet answered");
Metric calls("calls", "gRPC calls and streams");
Metric connections("connections", "HTTP connections");
Metric sessions("sessions", "Sessions");
Metric uploading_bytes("uploading_bytes", "Of files on their way");
Metric memory_bytes("memory_bytes", "Resident, less mapped files");
Metric disk_bytes("disk_bytes", "In the cache folder");
Metric gl_objects("gl_objects", "OpenGL objects");
Metric cache_hits(R"(assets_total{cache="hit"})", "Assets that were asked for");
Metric imports(R"(assets_total{cache="miss"})", "");
Metric device_uploads("device_uploads_total", "Meshes and textures copied to a device");
Metric context_losses("context_losses_total", "OpenGL contexts that were rebuilt");
Metric bad_requests(R"(errors_total{cause="request"})", "Requests that failed");
Metric refusals(R"(errors_total{cause="limit"})", "");
Metric faults(R"(errors_total{cause="server"})", "");

}  // namespace farlight::metrics
