#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace farlight {

/// A PLY file, with its header read.
struct PlyFile {
  struct Property {
    std::string count_type;  ///< Of a list.
    std::string type;
    std::string name;
  };

  struct Element {
    std::string name;
    uint64_t count = 0;
    std::vector<Property> properties;
  };

  std::string format;
  std::vector<Element> elements;
  std::string_view body;
};

/// Throws Error if it has no header, or holds less than that declares.
PlyFile ReadPlyHeader(std::string_view file);

}  // namespace farlight
