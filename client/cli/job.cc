#include "client/cli/job.h"

#include <set>
#include <span>

#include "renderer/codec/encode.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"

namespace farlight::cli {
namespace {

// The changes that the options make to every view.
v1::View ReadViewOptions(const JobOptions& options) {
  v1::View view;
  for (const std::string& output : options.outputs) {
    At("--outputs", [&] { ParseEncoding(output); });
    view.add_outputs(output);
  }
  if (!options.size.empty()) {
    const size_t x = std::min(options.size.find_first_of("xX"), options.size.size() - 1);
    const uint32_t width = ParseWhole(options.size.substr(0, x)).value_or(0);
    const uint32_t height = ParseWhole(options.size.substr(x + 1)).value_or(0);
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
  if (options.samples) view.mutable_settings_change()->set_samples(*options.samples);
  if (options.denoise) view.mutable_settings_change()->set_denoise(true);
  return view;
}

// Flow is measured to the next step that draws, by the poses of what exists now.
void AimFlow(std::span<const JobStep> later, v1::View& view) {
  std::set<std::string> added;
  for (const JobStep& step : later) {
    const v1::Edit& edit = step.request.edit();
    for (const auto& object : edit.add().objects()) added.insert(object.name());
    for (const auto& light : edit.add().lights()) added.insert(light.name());
    for (const auto& camera : edit.add().cameras()) added.insert(camera.name());
    for (const auto& move : edit.poses()) {
      const std::string& name = move.first;
      const bool known = std::ranges::none_of(added, [&](const std::string& object) {
        return name == object || name.starts_with(object + "/");
      });
      if (known) (*view.mutable_flow_poses())[name] = move.second;
    }
    if (!step.request.no_frames()) return view.set_flow_time(step.request.time());
  }
}

}  // namespace

Service::Service(const ServiceOptions& options, bool announce)
    : own_(options.address.empty() ? std::make_unique<Server>(options.own) : nullptr),
      client_(own_ ? client::Client(own_->InProcessChannel())
                   : client::Client(options.address, options.connect)) {
  if (!announce) return;
  const v1::ServerInfo info = client_.Info();
  fmt::print(stderr, "Drawing on the {}: {}\n", info.gpu() ? "GPU" : "CPU",
             Printable(info.renderer()));
}

void PlanViews(const JobOptions& options, std::vector<JobStep>& steps) {
  const v1::View changes = ReadViewOptions(options);
  const auto is_flow = [](const std::string& name) { return ParseEncoding(name).output == kFlow; };
  const bool flow = std::any_of(options.outputs.begin(), options.outputs.end(), is_flow);
  uint64_t number = 0;
  for (size_t i = 0; i < steps.size(); ++i) {
    v1::StepRequest& request = steps[i].request;
    if (request.no_frames()) continue;
    request.set_sequence(number++);
    if (request.views().empty()) request.add_views();
    for (v1::View& view : std::exchange(*request.mutable_views(), {})) {
      if (!options.outputs.empty()) view.clear_outputs();
      view.MergeFrom(changes);
      if (flow && view.flow_poses().empty() && !view.has_flow_time())
        AimFlow(std::span(steps).subspan(i + 1), view);
      if (options.cameras.empty()) *request.add_views() = view;
      for (const std::string& camera : options.cameras) {
        if (view.camera().empty() || view.camera() == camera)
          (*request.add_views() = view).set_camera(camera);
      }
    }
    request.set_no_frames(request.views().empty());
  }
}

farm::Plan ReadJob(const JobOptions& options) {
  farm::Plan plan = farm::ReadPlan(options.scene, options.steps);
  JobOptions joined = options;
  if (options.outputs.empty()) joined.outputs = plan.outputs;
  if (options.cameras.empty()) joined.cameras = plan.cameras;
  PlanViews(joined, plan.steps);
  return plan;
}

void PrintWarning(const std::string& warning) {
  fmt::print(stderr, "farlight: warning: {}\n", Printable(warning));
}

void PrintWarnings(const google::protobuf::RepeatedPtrField<std::string>& warnings) {
  for (const std::string& warning : warnings) PrintWarning(warning);
}

}  // namespace farlight::cli
