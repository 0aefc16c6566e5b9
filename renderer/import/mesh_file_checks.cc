#include "renderer/import/mesh_file_checks.h"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <sstream>
#include <vector>

#include "renderer/core/error.h"
#include "renderer/core/text.h"

namespace farlight {
namespace {

// A binary file may start with "solid" too, so its length decides.
void CheckStl(std::string_view file) {
  uint32_t count = 0;
  if (file.size() >= 84) std::memcpy(&count, file.data() + 80, 4);
  const uint64_t length = 84 + uint64_t{50} * count;
  if (file.size() == length) return;
  if (file.substr(0, 500).find('\0') != std::string_view::npos)
    Reject("it has {} bytes, but a binary STL of {} triangles has {}", file.size(), count, length);
  const size_t end = file.rfind("endsolid");
  if (end == std::string_view::npos || file.find("facet normal", end) != std::string_view::npos)
    Reject("it does not end with 'endsolid', so it is cut short or is no STL file");
}

void CheckPly(std::string_view file) {
  const size_t end = file.find("end_header");
  if (end == std::string_view::npos || file.find('\n', end) == std::string_view::npos)
    Reject("it has no 'end_header' line, so it is cut short or is no PLY file");
  const std::string_view body = file.substr(file.find('\n', end));
  std::istringstream header{std::string(file.substr(0, end))};
  size_t room = body.size();  // Elements that there may still be.
  bool text = false;
  size_t properties = 0;  // Of the last element.
  bool starts_with_list = false;
  for (std::string line; std::getline(header, line);) {
    std::istringstream words(line);
    std::string keyword;
    std::string name;
    uint64_t count = 0;
    words >> keyword >> name >> count;
    if (keyword == "format" && name == "ascii") {
      text = true;
      room = std::count(body.begin(), body.end() - 1, '\n');
    }
    if (keyword == "property" && properties++ == 0) starts_with_list = name == "list";
    if (keyword != "element") continue;
    if (count > room) Reject("it is cut short: its header declares {} of {}", count, Quoted(name));
    room -= count;
    properties = 0;
  }
  if (!text || body.ends_with('\n')) return;
  std::istringstream last{std::string(body.substr(body.rfind('\n')))};
  const std::vector<double> row{std::istream_iterator<double>(last), {}};
  if (!row.empty() && static_cast<double>(row.size()) <
                          static_cast<double>(properties) + (starts_with_list ? row[0] : 0))
    Reject("it is cut short in its last line");
}

}  // namespace

void CheckWhole(const std::string& type, std::string_view file) {
  if (type == ".stl") CheckStl(file);
  if (type == ".ply") CheckPly(file);
}

}  // namespace farlight
