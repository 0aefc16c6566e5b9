#include <algorithm>
#include <sstream>
#include <vector>

#include "renderer/core/json.h"

namespace farlight {
namespace {

// Follows the parser for as long as its place is the start of the one that is wanted.
class Finder : public nlohmann::json_sax<Json> {
 public:
  Finder(std::istream& stream, std::string wanted) : stream_(stream), wanted_(std::move(wanted)) {}

  size_t offset() const { return offset_; }

  bool null() override { return Value(); }
  bool boolean(bool /*value*/) override { return Value(); }
  bool number_integer(number_integer_t /*value*/) override { return Value(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return Value(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return Value(); }
  bool string(string_t& /*value*/) override { return Value(); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return Open(false); }
  bool start_array(size_t /*size*/) override { return Open(true); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }
  bool key(string_t& name) override { return Step((open_.size() > 1 ? "." : "") + name); }
  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    offset_ = 0;
    return false;
  }

 private:
  static constexpr size_t kAstray = std::string::npos;

  struct Level {
    size_t matched;  // Letters of the wanted place.
    bool list;
    size_t items = 0;
  };

  bool Step(const std::string& step) {
    const size_t start = open_.back().matched;
    const size_t end = start + step.size();
    const bool follows = start != kAstray && wanted_.compare(start, step.size(), step) == 0 &&
                         std::string_view(".[: ").contains(wanted_[end]);
    matched_ = follows ? end : kAstray;
    if (follows) offset_ = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    return true;
  }

  bool Value() {
    return open_.empty() || !open_.back().list ||
           Step("[" + std::to_string(open_.back().items++) + "]");
  }

  bool Open(bool list) {
    Value();
    open_.push_back({matched_, list});
    return true;
  }

  bool Close() {
    open_.pop_back();
    return true;
  }

  std::istream& stream_;
  std::string wanted_;
  std::vector<Level> open_;
  size_t matched_ = 0;
  size_t offset_ = 0;
};

std::string WithUnknownKey(std::string message) {
  const std::string_view mark = "unknown key '";
  const size_t at = message.find(mark);
  if (at == std::string::npos) return message;
  const size_t start = at + mark.size();
  return (at >= 2 ? message.substr(0, at - 2) + "." : "") +
         message.substr(start, message.find('\'', start) - start) + ":";
}

}  // namespace

size_t LineOfPlace(std::string_view text, std::string_view message) {
  std::istringstream stream(WithoutTrailingCommas(std::string(text)));
  Finder finder(stream, WithUnknownKey(std::string(message)));
  Json::sax_parse(stream, &finder, Json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
  // A number ends one letter late.
  return finder.offset() == 0
             ? 0
             : 1 + std::count(text.begin(), text.begin() + finder.offset() - 1, '\n');
}

}  // namespace farlight
