#include "client/farm/plan.h"

#include "client/farm/motion.h"
#include "renderer/codec/encode.h"
#include "renderer/core/files.h"
#include "renderer/core/text.h"
#include "server/wire/fields.h"
#include "server/wire/json_reader.h"
#include "server/wire/recorder.h"

namespace farlight::farm {
namespace {

constexpr wire::Range kMoments{1, 1e6, "from 1 to 1,000,000"};

std::vector<JobStep> ReadStepsFile(const std::filesystem::path& file) {
  const std::string text = ReadFile(file);
  const std::string name = Printable(file.string());
  std::vector<JobStep> steps;
  for (auto& numbered : At(name, [&] { return wire::ReadSteps(text); })) {
    const std::string place = fmt::format("{}: line {}", name, numbered.line);
    const bool files = At(place, [&] {
      return wire::NamesFiles(numbered.step.add()) || wire::NamesFiles(numbered.step.change());
    });
    steps.push_back({wire::StepOf(std::move(numbered.step)), place, files});
  }
  if (steps.empty()) Reject("{}: it has no steps", name);
  return steps;
}

std::vector<JobStep> EvenSteps(const v1::Job& job, const Motion& motion, const Plan& plan) {
  const double usual = !job.paths().empty()  ? std::floor(motion.end_time() * plan.fps + 1e-6) + 1
                       : job.has_turntable() ? 120
                                             : 1;
  std::vector<JobStep> steps(static_cast<size_t>(wire::Number(
                                 "frames", job.has_frames() ? job.frames() : usual, kMoments)),
                             {{}, Printable(plan.file.string())});
  for (size_t i = 0; i < steps.size(); ++i)
    steps[i].request.set_time(static_cast<double>(i) / plan.fps);
  return steps;
}

void ReadJob(std::string_view text, Plan& plan) {
  v1::Job job;
  wire::ReadJson(text, job);
  if (job.scene().empty()) Reject("it needs a 'scene'");
  if (job.has_frames() && !job.steps().empty()) Reject("give 'steps' or 'frames', not both");
  const std::filesystem::path folder = plan.file.parent_path();
  plan.scene = folder / job.scene();
  if (plan.steps_file.empty() && !job.steps().empty()) plan.steps_file = folder / job.steps();
  if (job.has_fps()) plan.fps = wire::Number("fps", job.fps(), wire::kPositive);
  for (const std::string& output : job.outputs()) At("outputs", [&] { ParseEncoding(output); });
  plan.outputs.assign(job.outputs().begin(), job.outputs().end());
  plan.cameras.assign(job.cameras().begin(), job.cameras().end());
  plan.categories.insert(job.categories().begin(), job.categories().end());
  if (!job.vary().empty()) plan.variation = Variation(ParseJson(job.vary()), job.seed());

  const Motion motion(job);
  plan.steps =
      plan.steps_file.empty() ? EvenSteps(job, motion, plan) : ReadStepsFile(plan.steps_file);
  const auto moments = static_cast<double>(std::ranges::count_if(
      plan.steps, [](const JobStep& step) { return !step.request.no_frames(); }));
  double moment = 0;
  for (JobStep& step : plan.steps) {
    if (!step.request.no_frames())
      motion.AddPoses(step.request.time(), moment++ / moments, *step.request.mutable_edit());
  }
}

}  // namespace

Plan ReadPlan(const std::filesystem::path& file, const std::filesystem::path& steps_file) {
  Plan plan{.file = file, .scene = file, .steps_file = steps_file};
  const std::string name = Printable(file.string());
  if (!Lowercase(name).ends_with(".job.json")) {
    if (steps_file.empty()) {
      plan.steps.push_back({{}, name});
    } else {
      plan.steps = ReadStepsFile(steps_file);
    }
    return plan;
  }
  const std::string text = ReadFile(file);
  try {
    ReadJob(text, plan);
  } catch (const Error& error) {
    const size_t line = LineOfPlace(text, error.what());
    Fail(error.code(), "{}: {}{}", name, line > 0 ? fmt::format("line {}: ", line) : "",
         error.what());
  }
  return plan;
}

}  // namespace farlight::farm
