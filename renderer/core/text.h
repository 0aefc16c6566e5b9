#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace farlight {

/// Returns `text` as valid UTF-8 on one line, cut to about `max_bytes`. Control characters and
/// stray bytes become \xNN, so that users' text cannot forge a log line or drive a terminal.
std::string Printable(std::string_view text, size_t max_bytes = 1500);

/// Returns Printable text, cut short, between single quotes.
std::string Quoted(std::string_view text);

std::string Lowercase(std::string_view text);

/// Nothing unless it is all digits.
std::optional<uint32_t> ParseWhole(std::string_view text);

std::string_view WithoutBom(std::string_view file);

/// The ending of a file's name, in lower case and with its dot.
std::string FileType(std::string_view path);

/// Replaces each %XX of a URI by its byte.
std::string PercentDecoded(std::string_view uri);

std::string Base64(std::string_view bytes);
/// Throws Error unless it is base64, with its padding.
std::string FromBase64(std::string_view text);

/// Returns the end of a message about an unknown `word`: "; did you mean 'x'?" if one of `known`
/// is near it, else "; expected one of a, b" if they are few, else nothing.
std::string Suggestion(std::string_view word, const std::vector<std::string>& known);

}  // namespace farlight
