#include "renderer/import/mesh_file_checks.h"

#include <cstring>

#include "renderer/core/error.h"
#include "renderer/import/ply_header.h"

namespace farlight {
namespace {

// A binary file may start with "solid" too, so its length decides.
void CheckStl(std::string_view file) {
  uint32_t count = 0;
  if (file.size() >= 84) std::memcpy(&count, file.data() + 80, 4);
  const uint64_t length = 84 + uint64_t{50} * count;
  if (file.size() == length) return;
  if (file.substr(0, 500).contains('\0'))
    Reject("it has {} bytes, but a binary STL of {} triangles has {}", file.size(), count, length);
  const size_t end = file.rfind("endsolid");
  if (end == std::string_view::npos || file.find("facet normal", end) != std::string_view::npos)
    Reject("it does not end with 'endsolid', so it is cut short or is no STL file");
}

}  // namespace

void CheckWhole(const std::string& type, std::string_view file) {
  if (type == ".stl") CheckStl(file);
  if (type == ".ply") ReadPlyHeader(file);
}

}  // namespace farlight
