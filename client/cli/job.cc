#include "client/cli/job.h"

#include <charconv>

#include "renderer/codec/encode.h"
#include "renderer/core/files.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "server/wire/json_reader.h"

namespace farlight::cli {

Service::Service(const JobOptions& options)
    : own_(options.server.empty()
               ? std::make_unique<Server>(ServerOptions{.cache_folder = options.cache_folder})
               : nullptr),
      client_(own_ ? client::Client(own_->InProcessChannel()) : client::Client(options.server)) {
  const v1::ServerInfo info = client_.Info();
  fmt::print(stderr, "Drawing on the {}: {}\n", info.gpu() ? "GPU" : "CPU",
             Printable(info.renderer()));
}

std::vector<JobStep> ReadJobSteps(const JobOptions& options) {
  if (options.steps.empty()) return {{{}, Printable(options.scene.string())}};
  const std::string text = ReadFile(options.steps);
  const std::string name = Printable(options.steps.string());
  std::vector<JobStep> steps;
  for (auto& [line, step] : At(name, [&] { return wire::ReadSteps(text); })) {
    v1::StepRequest request;
    request.set_sequence(steps.size());
    request.set_time(step.time());
    request.mutable_edit()->mutable_poses()->swap(*step.mutable_poses());
    steps.push_back({std::move(request), fmt::format("{}: line {}", name, line)});
  }
  if (steps.empty()) Reject("{}: it has no steps", name);
  return steps;
}

std::optional<std::pair<uint32_t, uint32_t>> ParsePair(std::string_view text, char separator) {
  const auto parse = [](std::string_view digits, uint32_t& number) {
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    return error == std::errc() && end == digits.end();
  };
  const size_t at = text.find(separator);
  std::pair<uint32_t, uint32_t> pair;
  const bool valid = at != std::string_view::npos && parse(text.substr(0, at), pair.first) &&
                     parse(text.substr(at + 1), pair.second);
  return valid ? std::optional(pair) : std::nullopt;
}

std::vector<v1::View> ReadJobViews(const JobOptions& options) {
  v1::View view;
  for (const std::string& output : options.outputs) {
    At("--outputs", [&] { ParseEncoding(output); });
    view.add_outputs(output);
  }
  if (!options.size.empty()) {
    const auto [width, height] =
        ParsePair(Lowercase(options.size), 'x').value_or(std::pair(0U, 0U));
    if (std::min(width, height) < 1 || std::max(width, height) > limits::kImageSide) {
      Reject("--size: expected WIDTHxHEIGHT, each from 1 to {}, but found {}", limits::kImageSide,
             Quoted(options.size));
    }
    view.mutable_camera_change()->set_width(width);
    view.mutable_camera_change()->set_height(height);
  }
  // main.cc has checked both names.
  if (v1::Settings::Engine engine{}; v1::Settings::Engine_Parse(options.engine, &engine)) {
    view.mutable_settings_change()->set_engine(engine);
  }
  if (v1::Settings::Quality quality{}; v1::Settings::Quality_Parse(options.quality, &quality)) {
    view.mutable_settings_change()->set_quality(quality);
  }
  std::vector<v1::View> views(std::max<size_t>(options.cameras.size(), 1), view);
  for (size_t i = 0; i < options.cameras.size(); ++i) views[i].set_camera(options.cameras[i]);
  return views;
}

void PrintWarnings(const client::Session& session) {
  for (const std::string& warning : session.opened().warnings()) {
    fmt::print(stderr, "farlight: warning: {}\n", Printable(warning));
  }
}

}  // namespace farlight::cli
