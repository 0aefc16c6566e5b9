#pragma once

#include <map>
#include <string>
#include <string_view>

namespace farlight::drake {

/// The fields of a multipart/form-data body (RFC 7578), which they point into.
using Form = std::map<std::string, std::string_view, std::less<>>;

/// Throws Error.
Form ReadForm(std::string_view content_type, std::string_view body);

}  // namespace farlight::drake
