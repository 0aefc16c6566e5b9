#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace farlight {

using Json = nlohmann::json;

/// Parses UTF-8 JSON, with or without a BOM, comments or trailing commas. Refuses deep nesting and
/// repeated keys. A syntax error names its line, counting from `first_line`, and its column.
Json ParseJson(std::string_view text, size_t first_line = 1);

/// The library allows comments but not these. Spaces take their place, so that positions hold.
std::string WithoutTrailingCommas(std::string text);

/// The line of the value whose place, such as "objects[2].pose", starts `message`; or of the
/// nearest one around it that exists. A key that the message calls unknown is part of the place. 0
/// for none.
size_t LineOfPlace(std::string_view text, std::string_view message);

}  // namespace farlight
