#include "server/drake/form.h"

#include <utility>

#include "renderer/core/error.h"
#include "renderer/core/flag_limits.h"
#include "renderer/core/text.h"

namespace farlight::drake {
namespace {

// Of a header such as `form-data; name="scene"`. Empty if it has none.
std::string_view Parameter(std::string_view header, std::string_view name) {
  for (size_t at = header.find(';'); at != std::string_view::npos; at = header.find(';')) {
    header.remove_prefix(std::min(header.find_first_not_of("; \t", at), header.size()));
    if (Lowercase(header.substr(0, name.size() + 1)) != std::string(name) + "=") continue;
    header.remove_prefix(name.size() + 1);
    return header.starts_with('"') ? header.substr(1, header.find('"', 1) - 1)
                                   : header.substr(0, header.find_first_of("; \t\r"));
  }
  return {};
}

}  // namespace

Form ReadForm(std::string_view content_type, std::string_view body) {
  const std::string_view boundary = Parameter(content_type, "boundary");
  if (boundary.empty() || !Lowercase(content_type).starts_with("multipart/form-data"))
    Reject("the request must be multipart/form-data with a boundary, but is {}",
           Quoted(content_type));
  const std::string mark = "\r\n--" + std::string(boundary);
  // Returns what comes before the next mark, and moves past both.
  const auto take = [&](std::string_view until) {
    const size_t at = body.find(until);
    if (at == std::string_view::npos) Reject("the form is cut short: its last boundary is missing");
    return std::exchange(body, body.substr(at + until.size())).substr(0, at);
  };
  take(std::string_view(mark).substr(2));
  Form form;
  for (uint64_t count = 1; !body.starts_with("--"); ++count) {
    limits::form_parts.Check(count, "the form has {} parts or more");
    const std::string_view part = take(mark);
    const size_t end = part.substr(0, limits::header_bytes.value).find("\r\n\r\n");
    if (end == std::string_view::npos) Reject("part {} of the form has no header", count);
    const std::string name(Parameter(part.substr(0, end), "name"));
    if (!form.emplace(name, part.substr(end + 4)).second)
      Reject("the form has the field {} twice", Quoted(name));
  }
  return form;
}

}  // namespace farlight::drake
