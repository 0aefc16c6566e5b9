// The limits that an operator can set. They belong to the process, and are set before it serves.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace farlight::limits {

struct Limit {
  /// Adds it to All.
  Limit(std::string_view flag_name, uint64_t initial, uint64_t highest, std::string_view purpose);

  /// Throws Error if `found` is over it. `what` has a {} for that number.
  void Check(uint64_t found, std::string_view what) const {
    if (found > value) Refuse(found, what);
  }
  [[noreturn]] void Refuse(uint64_t found, std::string_view what) const;

  std::string_view flag;
  uint64_t value;
  uint64_t most;
  std::string_view help;
};

std::vector<Limit*>& All();

extern Limit upload_bytes, uploading_bytes, message_bytes, memory_bytes, disk_bytes;
extern Limit image_side, step_pixels, triangles, nodes, node_depth, json_depth;
extern Limit queue, calls, connections, header_bytes, socket_message_bytes, form_parts;
extern Limit header_s, stall_s, queue_s, import_s, watchdog_s, drain_s;

}  // namespace farlight::limits
