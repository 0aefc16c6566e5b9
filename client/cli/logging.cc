#include "client/cli/logging.h"

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include "renderer/core/json.h"

namespace farlight::cli {
namespace {

class JsonMessage : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& entry, const std::tm& /*time*/,
              spdlog::memory_buf_t& line) override {
    const std::string text = Json(std::string(entry.payload.begin(), entry.payload.end()))
                                 .dump(-1, ' ', false, Json::error_handler_t::replace);
    line.append(text.data(), text.data() + text.size());
  }
  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<JsonMessage>();
  }
};

}  // namespace

void StartLogging(const std::string& level, bool json) {
  spdlog::set_default_logger(spdlog::stderr_color_mt("farlight"));
  auto formatter = std::make_unique<spdlog::pattern_formatter>();
  formatter->add_flag<JsonMessage>('*').set_pattern(
      json ? R"({"time": "%Y-%m-%dT%T.%e%z", "level": "%l", "message": %*})"
           : "%Y-%m-%d %T.%e %^%l%$ %v");
  spdlog::set_formatter(std::move(formatter));
  spdlog::set_level(spdlog::level::from_str(level));
}

}  // namespace farlight::cli
