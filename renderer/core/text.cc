#include "renderer/core/text.h"

#include <fmt/format.h>

#include <openssl/evp.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>
#include <numeric>

#include "renderer/core/error.h"

namespace farlight {
namespace {

// The length of the printable UTF-8 character that starts `text`, or 0 (RFC 3629, section 4).
size_t PrintableLength(std::string_view text) {
  const auto byte = [&](size_t i) { return i < text.size() ? static_cast<uint8_t>(text[i]) : 0; };
  const int lead = byte(0);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  const int low = lead == 0xc2 || lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  const int high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  if (byte(1) < low || byte(1) > high) return 0;
  for (size_t i = 2; i < length; ++i) {
    if ((byte(i) & 0xc0) != 0x80) return 0;
  }
  return length;
}

// Levenshtein's distance.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string Printable(std::string_view text, size_t max_bytes) {
  std::string result;
  while (!text.empty()) {
    if (result.size() >= max_bytes) return result + "...";
    const size_t length = PrintableLength(text);
    if (length == 0) result += fmt::format("\\x{:02x}", static_cast<uint8_t>(text[0]));
    result += text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return result;
}

std::string Quoted(std::string_view text) { return "'" + Printable(text, 300) + "'"; }

std::string Lowercase(std::string_view text) {
  std::string result(text);
  for (char& letter : result)
    letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  return result;
}

std::optional<uint32_t> ParseWhole(std::string_view text) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::string_view WithoutBom(std::string_view file) {
  return file.substr(file.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

std::string FileType(std::string_view path) {
  return Lowercase(std::filesystem::path(path).extension().string());
}

std::string PercentDecoded(std::string_view uri) {
  std::string path;
  for (size_t i = 0; i < uri.size(); ++i) {
    uint8_t byte = 0;
    const char* digits = uri.data() + i + 1;
    const bool escape = uri[i] == '%' && i + 2 < uri.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += escape ? static_cast<char>(byte) : uri[i];
    i += escape ? 2 : 0;
  }
  return path;
}

std::string Base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<uint8_t*>(text.data()),
                  reinterpret_cast<const uint8_t*>(bytes.data()), static_cast<int>(bytes.size()));
  return text;
}

std::string FromBase64(std::string_view text) {
  std::string bytes(text.size() / 4 * 3, '\0');
  const size_t padding = text.size() - (text.find_last_not_of('=') + 1);
  if (text.size() % 4 != 0 || padding > 2 ||
      EVP_DecodeBlock(reinterpret_cast<uint8_t*>(bytes.data()),
                      reinterpret_cast<const uint8_t*>(text.data()),
                      static_cast<int>(text.size())) != std::ssize(bytes))
    Reject("it is not valid base64");
  bytes.resize(bytes.size() - padding);
  return bytes;
}

std::string Suggestion(std::string_view word, const std::vector<std::string>& known) {
  constexpr size_t kMaxCompared = 64;
  constexpr size_t kMaxListed = 20;
  const std::string typed = Lowercase(word.substr(0, kMaxCompared));
  const std::string* nearest = nullptr;
  size_t best = std::min<size_t>(3, (typed.size() + 1) / 2) + 1;
  for (const std::string& candidate : known) {
    const size_t distance = EditDistance(typed, Lowercase(candidate.substr(0, kMaxCompared)));
    if (distance < best) {
      best = distance;
      nearest = &candidate;
    }
  }
  if (nearest != nullptr) return fmt::format("; did you mean {}?", Quoted(*nearest));
  if (known.empty() || known.size() > kMaxListed) return "";
  return fmt::format("; expected one of {}", fmt::join(known, ", "));
}

}  // namespace farlight
