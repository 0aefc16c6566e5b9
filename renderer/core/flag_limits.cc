#include "renderer/core/flag_limits.h"

#include "renderer/core/error.h"
#include "renderer/core/limits.h"
#include "renderer/core/machine.h"

namespace farlight::limits {
namespace {

constexpr uint64_t kAny = 1ULL << 60;
constexpr uint64_t kDay = 86400;

}  // namespace

std::vector<Limit*>& All() {
  static std::vector<Limit*> all;
  return all;
}

Limit::Limit(std::string_view flag_name, uint64_t initial, uint64_t highest,
             std::string_view purpose)
    : flag(flag_name), value(initial), most(highest), help(purpose) {
  All().push_back(this);
}

void Limit::Refuse(uint64_t found, std::string_view what) const {
  Fail(ErrorCode::kResourceExhausted, "{}; the limit is {} ({})",
       fmt::format(fmt::runtime(what), found), value, flag);
}

Limit upload_bytes("--max-upload", 1 << 30, kAny,
                   "Bytes of one file, or of one request from Drake");
Limit uploading_bytes("--max-uploading", 2ULL << 30, kAny, "Bytes of all that are on their way");
Limit message_bytes("--max-message", 64 << 20, INT32_MAX, "Bytes of one request");
Limit memory_bytes("--max-memory", UsableMemoryBytes() / 4 * 3, kAny, "Bytes of memory");
Limit disk_bytes("--max-disk", 32ULL << 30, kAny, "Bytes in the cache folder");
Limit image_side("--max-image-side", kImageSide, kImageSide,
                 "Pixels a side of a frame, texture or environment");
Limit step_pixels("--max-step-pixels", 1 << 26, 1ULL << 32, "Pixels of all the frames of one step");
Limit triangles("--max-triangles", 50'000'000, 1'000'000'000, "Of one model");
Limit nodes("--max-nodes", 1'000'000, 1'000'000'000, "Of one model, with its instances");
Limit node_depth("--max-depth", 1024, 4096, "Of a chain of parents");
Limit json_depth("--max-json-depth", 128, 1024, "Of nesting");
Limit queue("--max-queue", 256, kAny, "Requests that wait to be drawn");
Limit calls("--max-calls", 2048, kAny, "gRPC calls and streams at once");
Limit connections("--max-connections", 1024, kAny, "HTTP connections at once");
Limit header_bytes("--max-header", 32 << 10, INT32_MAX, "Bytes of an HTTP header");
Limit socket_message_bytes("--max-socket-message", 1 << 20, kAny,
                           "Bytes of a message from the viewer");
Limit form_parts("--max-form-parts", 64, kAny, "Of a request from Drake");
Limit header_s("--header-timeout", 10, kDay, "Seconds for a connection to state its request");
Limit stall_s("--stall-timeout", 30, kDay, "Seconds that an HTTP body may stand still");
Limit queue_s("--queue-timeout", 120, kDay, "Seconds that Drake waits for room in the queue");
Limit import_s("--import-timeout", 600, kDay, "Seconds to import one file");
Limit watchdog_s("--watchdog", 0, kDay,
                 "Seconds that a draw may take; default: 30 on a GPU, else 300");
Limit drain_s("--drain-timeout", 25, kDay, "Seconds to finish accepted work after SIGTERM");

}  // namespace farlight::limits
