#include <algorithm>
#include <cmath>

#include "client/cli/commands.h"
#include "client/cli/job.h"
#include "renderer/core/stopwatch.h"
#include "server/wire/json_reader.h"

namespace farlight::cli {
namespace {

constexpr int kGrid = 10;

// A hundred balls on a floor, under a sun and a spot.
v1::Scene BuiltInScene() {
  v1::Scene scene;
  wire::ReadJson(R"({
    "objects": [{"name": "floor", "plane": {"size": [30, 30]}, "material": {"base_color": [0.5, 0.5, 0.5]}}],
    "lights": [{"name": "sun", "directional": {}, "intensity": 2, "pose": {"direction": [1, 2, -3]}},
               {"name": "spot", "spot": {"cone_deg": 45}, "intensity": 60,
                "pose": {"position": [2, -2, 6], "look_at": [0, 0, 0]}}],
    "cameras": [{"name": "main"}],
    "environment": {"color": [0.2, 0.25, 0.3]}})",
                 scene);
  for (int i = 0; i < kGrid * kGrid; ++i) {
    const int row = i / kGrid;
    v1::Object& ball = *scene.add_objects();
    ball.set_name(fmt::format("ball{}", i));
    ball.set_label(i + 1);
    ball.mutable_sphere()->set_radius(0.3);
    ball.mutable_material()->set_metallic(i % 2);
    ball.mutable_material()->set_roughness((row + 1.0) / kGrid);
    for (const double x : {i % kGrid - 4.5, row - 4.5, 0.3}) ball.mutable_pose()->add_position(x);
  }
  return scene;
}

// The camera circles while one row bounces.
std::vector<JobStep> BuiltInSteps(const BenchOptions& options) {
  std::vector<JobStep> steps(options.frames + 1);
  for (size_t i = 0; i < steps.size(); ++i) {
    const double time = static_cast<double>(i) / 30;
    auto& poses = *steps[i].request.mutable_edit()->mutable_poses();
    for (const double x : {9 * std::sin(time / 2), -9 * std::cos(time / 2), 5.0}) {
      poses["main"].add_position(x);
      poses["main"].add_look_at(0);
    }
    for (int ball = 0; ball < kGrid; ++ball) {
      for (const double x : {ball - 4.5, -4.5, 0.3 + std::abs(std::sin(3 * time + ball))}) {
        poses[fmt::format("ball{}", ball)].add_position(x);
      }
    }
  }
  PlanViews(options.job, steps);
  return steps;
}

void PrintRow(std::string_view name, std::vector<double> times) {
  std::sort(times.begin(), times.end());
  fmt::print("{:<22}{:9.2f} ms   (95 % within {:.2f})\n", name, times[times.size() / 2],
             times[times.size() * 95 / 100]);
}

}  // namespace

void Bench(const BenchOptions& options) {
  const JobOptions& job = options.job;
  const bool built_in = job.scene.empty();
  std::vector<JobStep> steps =
      built_in && job.steps.empty() ? BuiltInSteps(options) : ReadJob(job).steps;
  if (steps.size() == 1)
    fmt::print(stderr, "Nothing moves without --steps, so this times a cached frame\n");
  for (const JobStep& step : steps) {
    const v1::Edit& edit = step.request.edit();
    if (step.names_files || edit.has_add() || !edit.remove().empty())
      Reject("{}: bench repeats its steps, so they cannot add, remove or name files", step.place);
  }
  const auto step_at = [&](size_t i) -> const JobStep& { return steps[i % steps.size()]; };

  const Service service(job.service);
  Stopwatch stopwatch;
  client::Session session =
      built_in ? service.client().Open(BuiltInScene()) : service.client().Open(job.scene);
  PrintWarnings(session.opened().warnings());
  const auto step = [&](size_t i) {
    return At(step_at(i).place, [&] { return session.Step(step_at(i).request); });
  };
  step(0);
  fmt::print("{:<22}{:9.0f} ms\n", "first frame", stopwatch.Lap());

  std::vector<double> round_trips;
  std::vector<double> draws;
  std::vector<double> encodes;
  for (size_t i = 1; i <= options.frames; ++i) {
    stopwatch.Lap();
    const v1::Timing timing = step(i).timing();
    round_trips.push_back(stopwatch.Lap());
    draws.push_back(timing.draw_ms() + timing.readback_ms());
    encodes.push_back(timing.encode_ms());
  }
  PrintRow("lockstep, median", round_trips);
  PrintRow("  draw and read back", draws);
  PrintRow("  encode", encodes);

  stopwatch.Lap();
  for (size_t sent = 0; sent < options.frames || session.in_flight() > 0;) {
    if (sent < options.frames && session.in_flight() < client::Session::kMaxInFlight) {
      session.Send(step_at(++sent).request);
    } else {
      session.Receive();
    }
  }
  fmt::print("{:<22}{:9.1f} steps a second\n", "pipelined",
             1000 * static_cast<double>(options.frames) / stopwatch.Lap());
  fmt::print("{:<22}{:9} MiB\n", "server's peak memory",
             service.client().Info().peak_memory_bytes() >> 20);
}

}  // namespace farlight::cli
