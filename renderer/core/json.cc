#include "renderer/core/json.h"

#include <algorithm>
#include <vector>

#include "renderer/core/error.h"
#include "renderer/core/flag_limits.h"
#include "renderer/core/text.h"

namespace farlight {
namespace {

// Builds the document from the parser's events. The library's own builder lets a repeated key
// silently replace the first, and its filtering one takes quadratic time on long lists.
class Builder : public nlohmann::json_sax<Json> {
 public:
  Builder(Json& root, std::string_view text, size_t first_line)
      : text_(text), first_line_(first_line), slot_(&root) {}

  bool null() override { return Put(nullptr); }
  bool boolean(bool value) override { return Put(value); }
  bool number_integer(number_integer_t value) override { return Put(value); }
  bool number_unsigned(number_unsigned_t value) override { return Put(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return Put(value); }
  bool string(string_t& value) override { return Put(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return Open(Json::object()); }
  bool start_array(size_t /*size*/) override { return Open(Json::array()); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool key(string_t& name) override {
    const auto [entry, added] = open_.back().value->emplace(name, nullptr);
    open_.back().key = &entry.key();
    if (!added) Reject("{}: the key is given twice", Place());
    slot_ = &entry.value();
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view before = text_.substr(0, std::max<size_t>(position, 1) - 1);
    const size_t line = first_line_ + std::count(before.begin(), before.end(), '\n');
    const size_t column = before.size() - (before.rfind('\n') + 1) + 1;
    std::string_view cause = error.what();
    for (const std::string_view mark : {"] ", " - "}) {
      if (const size_t at = cause.find(mark); at != std::string_view::npos) {
        cause.remove_prefix(at + mark.size());
      }
    }
    for (const std::string_view word : {"NaN", "Infinity"}) {
      if (text_.substr(before.size()).starts_with(word)) cause = "NaN and Infinity are not allowed";
    }
    if (text_.starts_with("\xff\xfe") || text_.starts_with("\xfe\xff")) {
      cause = "the text is UTF-16; save it as UTF-8";
    }
    const std::string place = Place();
    Reject("line {}, column {}{}{}: not valid JSON: {}", line, column,
           place.empty() ? "" : ", near ", place, Printable(cause, 200));
  }

 private:
  struct Level {
    Json* value = nullptr;
    const std::string* key = nullptr;
  };

  template <typename T>
  bool Put(T&& value) {
    if (!open_.empty() && open_.back().value->is_array()) {
      slot_ = &open_.back().value->emplace_back();
    }
    *slot_ = std::forward<T>(value);
    return true;
  }

  bool Open(Json empty) {
    if (const limits::Limit& depth = limits::json_depth; open_.size() == depth.value)
      Reject("the JSON nests more than {} levels deep ({})", depth.value, depth.flag);
    Put(std::move(empty));
    open_.push_back({slot_});
    return true;
  }

  bool Close() {
    open_.pop_back();
    return true;
  }

  std::string Place() const {
    std::string place;
    for (const Level& level : open_) {
      if (level.key != nullptr) {
        place += (place.empty() ? "" : ".") + *level.key;
      } else if (level.value->is_array() && &level != &open_.back()) {
        place += fmt::format("[{}]", level.value->size() - 1);
      }
    }
    return Printable(place, 300);
  }

  std::string_view text_;
  size_t first_line_;
  Json* slot_;  // Where the next value goes, outside a list.
  std::vector<Level> open_;
};

}  // namespace

std::string WithoutTrailingCommas(std::string text) {
  char last = ',';  // Outside space and comments.
  char* comma = nullptr;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == ' ' || c == '\t' || c == '\r' || c == '\n') continue;
    if (c == '/') {
      const bool block = text[i + 1] == '*';
      i = std::min(block ? text.find("*/", i + 2) : text.find_first_of("\r\n", i), text.size()) +
          block;
      continue;
    }
    if (comma != nullptr && (c == ']' || c == '}')) *comma = ' ';
    comma = c == ',' && last != '[' && last != '{' ? &text[i] : nullptr;
    last = c;
    if (c != '"') continue;
    for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\';
  }
  return text;
}

Json ParseJson(std::string_view given, size_t first_line) {
  const std::string text = WithoutTrailingCommas(std::string(given));
  Json root;
  Builder builder(root, text, first_line);
  Json::sax_parse(text.data(), text.data() + text.size(), &builder, Json::input_format_t::json,
                  /*strict=*/true, /*ignore_comments=*/true);
  return root;
}

}  // namespace farlight
