#include "client/cli/commands.h"
#include "client/cli/job.h"
#include "client/cli/progress_bar.h"
#include "renderer/core/files.h"
#include "renderer/core/text.h"

namespace farlight::cli {
namespace {

// A file needs a format, so an output that has none gets the usual one.
JobOptions WithFileFormats(JobOptions options) {
  if (options.outputs.empty()) options.outputs = {"color"};
  for (std::string& output : options.outputs) {
    if (output.find('.') == std::string::npos)
      output += Lowercase(output) == "color" ? ".png" : ".npy";
  }
  return options;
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
  for (const v1::Frame& frame : rendering.frames()) {
    const std::filesystem::path folder = out / FolderOf(frame.camera());
    for (const v1::Image& image : frame.images()) {
      const std::filesystem::path name =
          fmt::format("{:06}.{}.{}", rendering.sequence(), image.output(), image.format());
      WriteFile(folder / name.filename(), image.data());
      ++files;
    }
  }
  return files;
}

}  // namespace

void Render(const RenderOptions& options) {
  const auto [shard, shards] = ParsePair(options.shard, '/').value_or(std::pair(0U, 0U));
  if (shard >= shards)
    Reject("--shard: expected I/N with I from 0 to N-1, but found {}", Quoted(options.shard));
  const std::vector<v1::View> views = ReadJobViews(WithFileFormats(options.job));
  std::vector<JobStep> steps = ReadJobSteps(options.job);
  const Service service(options.job);
  client::Session session = service.client().Open(options.job.scene);
  PrintWarnings(session);

  size_t files = 0;
  {
    ProgressBar progress((steps.size() + shards - 1 - shard) / shards);
    size_t sent = 0;
    for (const JobStep& oldest : steps) {
      for (; sent < steps.size() && session.in_flight() < client::Session::kMaxInFlight; ++sent) {
        // Another shard's step is still applied, as its poses hold until they are changed.
        v1::StepRequest& request = steps[sent].request;
        request.set_no_frames(sent % shards != shard);
        request.mutable_views()->Add(views.begin(), views.end());
        session.Send(std::move(request));
      }
      const v1::Rendering rendering = At(oldest.place, [&] { return session.Receive(); });
      files += Save(rendering, options.out);
      if (!rendering.frames().empty()) progress.Advance();
    }
  }
  fmt::print("Wrote {} {} to {}\n", files, files == 1 ? "file" : "files",
             Printable(options.out.string()));
}

}  // namespace farlight::cli
