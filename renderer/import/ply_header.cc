#include "renderer/import/ply_header.h"

#include <algorithm>
#include <iterator>
#include <sstream>

#include "renderer/core/error.h"
#include "renderer/core/text.h"

namespace farlight {
namespace {

void CheckLength(const PlyFile& ply) {
  const std::string_view body = ply.body;
  const bool text = ply.format == "ascii";
  const bool open_line = !body.empty() && !body.ends_with('\n');
  // Elements that there may still be.
  size_t room = text ? std::ranges::count(body, '\n') + (open_line ? 1 : 0) : body.size();
  for (const auto& [name, count, properties] : ply.elements) {
    if (count > room) Reject("it is cut short: its header declares {} of {}", count, Quoted(name));
    room -= count;
  }
  if (!text || !open_line || ply.elements.empty() || ply.elements.back().properties.empty()) return;
  const std::vector<PlyFile::Property>& properties = ply.elements.back().properties;
  std::istringstream last{std::string(body.substr(body.rfind('\n') + 1))};
  const std::vector<double> row{std::istream_iterator<double>(last), {}};
  if (!row.empty() &&
      static_cast<double>(row.size()) <
          static_cast<double>(properties.size()) + (properties[0].count_type.empty() ? 0 : row[0]))
    Reject("it is cut short in its last line");
}

}  // namespace

PlyFile ReadPlyHeader(std::string_view file) {
  const size_t end = file.find('\n', file.find("end_header"));
  if (end == std::string_view::npos)
    Reject("it has no 'end_header' line, so it is cut short or is no PLY file");
  PlyFile ply{.body = file.substr(end + 1)};
  std::istringstream header{std::string(file.substr(0, end))};
  for (std::string line; std::getline(header, line);) {
    std::istringstream words(line);
    std::string keyword;
    words >> keyword;
    if (keyword == "format") words >> ply.format;
    if (keyword == "element") {
      PlyFile::Element& element = ply.elements.emplace_back();
      words >> element.name >> element.count;
    }
    if (keyword != "property" || ply.elements.empty()) continue;
    PlyFile::Property& property = ply.elements.back().properties.emplace_back();
    if (words >> property.type; property.type == "list")
      words >> property.count_type >> property.type;
    words >> property.name;
  }
  CheckLength(ply);
  return ply;
}

}  // namespace farlight
