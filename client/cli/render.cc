#include "client/cli/commands.h"
#include "client/cli/job.h"
#include "client/cli/progress_bar.h"
#include "renderer/codec/encode.h"
#include "renderer/core/files.h"
#include "renderer/core/text.h"

namespace farlight::cli {
namespace {

// A file needs a format, so an output that has none gets the usual one.
void UseFileFormats(v1::View& view) {
  if (view.outputs().empty()) view.add_outputs("color");
  for (std::string& output : *view.mutable_outputs()) {
    const Encoding encoding = ParseEncoding(output);
    if (output.find('.') == std::string::npos && encoding.format == FileFormat::kRaw)
      output += kOutputTraits[encoding.output].dtype == "uint8" ? ".png" : ".npy";
  }
}

// Steps that are not drawn are still applied, as their edits hold until they are changed.
std::vector<JobStep> ChooseSteps(const RenderOptions& options) {
  const auto [shard, shards] = ParsePair(options.shard, '/').value_or(std::pair(0U, 0U));
  if (shard >= shards)
    Reject("--shard: expected I/N with I from 0 to N-1, but found {}", Quoted(options.shard));
  std::vector<JobStep> steps = ReadJobSteps(options.job);
  for (JobStep& step : steps) {
    const uint64_t number = step.request.sequence();
    if (number % shards != shard || number != options.step.value_or(number))
      step.request.set_no_frames(true);
    At(step.place, [&] {
      for (v1::View& view : *step.request.mutable_views()) UseFileFormats(view);
    });
  }
  while (options.step && !steps.empty() && steps.back().request.no_frames()) steps.pop_back();
  if (options.step && steps.empty())
    Reject("--step: there is no step {} to draw; they count from 0", *options.step);
  return steps;
}

// A scene from elsewhere must not choose where files are written.
std::filesystem::path FolderOf(const std::string& camera) {
  const std::filesystem::path folder(camera);
  bool plain = Printable(camera) == camera && folder.is_relative() &&
               folder.lexically_normal().string() == camera;
  for (const std::filesystem::path& part : folder)
    plain = plain && part != ".." && part != "." && !part.empty();
  if (!plain)
    Reject("the camera {} cannot be the name of a folder inside --out; rename it", Quoted(camera));
  return camera;
}

size_t Save(const v1::Rendering& rendering, const std::filesystem::path& out) {
  size_t files = 0;
  std::map<std::string, int> views;
  for (const v1::Frame& frame : rendering.frames()) {
    const int repeat = views[frame.camera()]++;
    const std::string stem =
        fmt::format("{:06}{}", rendering.sequence(), repeat == 0 ? "" : fmt::format("-{}", repeat));
    const std::filesystem::path folder = out / FolderOf(frame.camera());
    for (const v1::Image& image : frame.images()) {
      const std::filesystem::path name =
          fmt::format("{}.{}.{}", stem, image.output(), image.format());
      WriteFile(folder / name.filename(), image.data());
      ++files;
    }
  }
  return files;
}

}  // namespace

void Render(const RenderOptions& options) {
  std::vector<JobStep> steps = ChooseSteps(options);
  const Service service(options.job.service);
  client::Session session = service.client().Open(options.job.scene);
  PrintWarnings(session.opened().warnings());

  size_t files = 0;
  {
    ProgressBar progress(std::count_if(
        steps.begin(), steps.end(), [](const JobStep& step) { return !step.request.no_frames(); }));
    for (size_t done = 0; done < steps.size(); ++done) {
      for (size_t next = done + session.in_flight();
           next < std::min(steps.size(), done + client::Session::kMaxInFlight) &&
           !steps[next].names_files;
           ++next) {
        session.Send(std::move(steps[next].request));
      }
      const JobStep& oldest = steps[done];
      const v1::Rendering rendering = At(oldest.place, [&] {
        return oldest.names_files ? session.Step(oldest.request, options.job.steps.parent_path())
                                  : session.Receive();
      });
      PrintWarnings(rendering.warnings());
      files += Save(rendering, options.out);
      if (!rendering.frames().empty()) progress.Advance();
    }
  }
  fmt::print("Wrote {} {} to {}\n", files, files == 1 ? "file" : "files",
             Printable(options.out.string()));
}

}  // namespace farlight::cli
