#include <CLI/CLI.hpp>
#include <csignal>

#include "client/cli/commands.h"
#include "client/cli/completion.h"
#include "client/cli/env.h"
#include "client/cli/logging.h"
#include "client/cli/server_flags.h"
#include "renderer/core/error.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/import/import_worker.h"

namespace farlight::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;

void AddJobOptions(CLI::App& command, JobOptions& job, const std::string& default_output) {
  command.add_option("--steps", job.steps, "JSON Lines file with one frame a line")
      ->type_name("FILE");
  command
      .add_option("--outputs", job.outputs, "Such as color.png,depth.npy,label.png,radiance.npy")
      ->type_name("LIST")
      ->default_str(default_output)
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--camera", job.cameras, "Draw only this camera; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command.add_option("--size", job.size, "Replaces each camera's size")->type_name("WxH");
  command.add_option("--engine", job.engine, "Replaces the scene's engine")
      ->transform(CLI::IsMember({"raster", "path"}, CLI::ignore_case));
  command.add_option("--quality", job.quality, "Replaces the scene's quality")
      ->transform(CLI::IsMember({"standard", "fast", "high"}, CLI::ignore_case));
  command.add_option("--samples", job.samples, "Paths for each pixel, with the path engine")
      ->type_name("N")
      ->check(CLI::Range(1U, limits::kSamples));
  command.add_flag("--denoise", job.denoise, "Denoise, with the path engine");
  AddServiceFlags(command, job.service);
}

CLI::App* AddRender(CLI::App& app, RenderOptions& options) {
  CLI::App* command = app.add_subcommand("render", "Write a scene's frames to files");
  command->add_option("scene", options.job.scene, "Scene, model or .job.json file")
      ->type_name("FILE")
      ->required();
  command->add_option("--out", options.out, "Gets CAMERA/STEP.OUTPUT.FORMAT")
      ->type_name("DIR")
      ->required();
  AddJobOptions(*command, options.job, "color.png");
  command->get_option("--server")
      ->description("Use these servers, which share the frames")
      ->delimiter(',')
      ->multi_option_policy(CLI::MultiOptionPolicy::Join);
  command
      ->add_option("--shard", options.shard,
                   "Draw every Nth frame, from frame I; or auto, or auto/N")
      ->type_name("I/N");
  command->add_option("--step", options.step, "Draw only this step, counting from 0")
      ->type_name("N")
      ->check(CLI::Range(0, 1'000'000'000))
      ->excludes("--shard");
  return command;
}

CLI::App* AddBench(CLI::App& app, BenchOptions& options) {
  CLI::App* command = app.add_subcommand("bench", "Time a scene's frames");
  command->add_option("scene", options.job.scene, "Scene file; without one, a built-in scene")
      ->type_name("FILE");
  AddJobOptions(*command, options.job, "color");
  command->add_option("--frames", options.frames, "How many to time")
      ->capture_default_str()
      ->check(CLI::Range(1, 1'000'000));
  return command;
}

CLI::App* AddInspect(CLI::App& app, InspectOptions& options) {
  CLI::App* command = app.add_subcommand("inspect", "Report on a model, or on those of a scene");
  command->add_option("file", options.file, "Model or scene file")->type_name("FILE")->required();
  command->add_flag("--json", options.json, "Print a line of JSON for each model");
  AddServiceFlags(*command, options.service);
  return command;
}

int Run(int argc, char** argv) {
  CLI::App app("Farlight: a headless render service", "farlight");
  app.set_version_flag("--version", "farlight " FARLIGHT_VERSION);
  app.require_subcommand(1);
  app.fallthrough();
  std::string log_level;
  app.add_option("--log-level", log_level, "Default: info for serve, else warn")
      ->check(CLI::IsMember({"debug", "info", "warn", "error", "off"}));
  std::string log_format = "text";
  app.add_option("--log-format", log_format)
      ->capture_default_str()
      ->check(CLI::IsMember({"text", "json"}));
  AddConfigFlag(app);
  ServeOptions serve_options;
  RenderOptions render_options;
  BenchOptions bench_options;
  InspectOptions inspect_options;
  CLI::App* serve = app.add_subcommand("serve", "Run the render service");
  AddServeFlags(*serve, serve_options);
  CLI::App* view = app.add_subcommand("view", "Serve a scene, and print the viewer's address");
  view->add_option("scene", serve_options.scene, "Scene or model file")
      ->type_name("FILE")
      ->required();
  AddServeFlags(*view, serve_options);
  const CLI::App* render = AddRender(app, render_options);
  std::filesystem::path folder;
  CLI::App* collect = app.add_subcommand(
      "collect", "Check a job's frames, and write COCO annotations and previews");
  collect->add_option("out", folder, "The folder that it was rendered into")
      ->type_name("DIR")
      ->required();
  const CLI::App* inspect = AddInspect(app, inspect_options);
  const CLI::App* bench = AddBench(app, bench_options);
  AddEnv(app);
  const CLI::App* devices = app.add_subcommand("devices", "List the devices that can draw");
  CLI::App* selftest =
      app.add_subcommand("selftest", "Check this machine's frames against exact values");
  ServiceOptions selftest_options;
  AddServiceFlags(*selftest, selftest_options);
  CLI::App* demo = app.add_subcommand("demo", "Write the files of a demo scene");
  demo->add_option("folder", folder)->type_name("DIR")->required();
  const CLI::App* completion =
      app.add_subcommand("completion", "Print a completion script for bash or zsh");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& done) {
    return app.exit(done);
  } catch (const CLI::ParseError& error) {
    const bool chosen = !app.get_subcommands().empty();
    Reject("{}; see 'farlight --help'",
           chosen ? error.what()
                  : "expected a command: serve, view, render, collect, inspect, env, bench, "
                    "devices, selftest, demo or completion");
  }

  StartLogging(!log_level.empty() ? log_level
               : serve->parsed()  ? "info"
                                  : "warn",
               log_format == "json");
  if (serve->parsed() || view->parsed()) Serve(serve_options);
  if (render->parsed()) Render(render_options);
  if (collect->parsed()) Collect(folder);
  if (demo->parsed()) WriteDemo(folder);
  if (completion->parsed()) fmt::print("{}", CompletionScript(app));
  if (inspect->parsed()) Inspect(inspect_options);
  if (bench->parsed()) Bench(bench_options);
  if (devices->parsed()) ListDevices();
  if (selftest->parsed()) SelfTest(selftest_options);
  return 0;
}

}  // namespace
}  // namespace farlight::cli

int main(int argc, char** argv) try {
  if (argc == 2 && std::string_view(argv[1]) == farlight::kImportWorkerCommand) {
    return farlight::RunImportWorker();
  }
  std::signal(SIGPIPE, SIG_IGN);
  return farlight::cli::Run(argc, argv);
} catch (const std::exception& exception) {
  using farlight::ErrorCode;
  const farlight::Error error = farlight::AsError(exception);
  std::fprintf(stderr, "farlight: %s\n", farlight::Printable(error.what()).c_str());
  const bool bad_input =
      error.code() == ErrorCode::kInvalidArgument || error.code() == ErrorCode::kNotFound;
  return bad_input ? farlight::cli::kBadInput : farlight::cli::kFailed;
}
