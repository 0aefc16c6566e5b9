#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace farlight {

using Json = nlohmann::json;

/// Parses UTF-8 JSON, with or without a BOM, comments or trailing commas. Refuses deep nesting and
/// repeated keys. A syntax error names its line, counting from `first_line`, and its column.
Json ParseJson(std::string_view text, size_t first_line = 1);

}  // namespace farlight
