#include <future>
#include <sstream>

#include "client/cli/commands.h"
#include "client/cli/job.h"
#include "client/cli/progress_bar.h"
#include "client/farm/frame_maker.h"
#include "client/farm/shard.h"
#include "renderer/codec/encode.h"
#include "renderer/core/text.h"

namespace farlight::cli {
namespace {

// A file needs a format, so an output that has none gets the usual one.
void UseFileFormats(v1::View& view) {
  if (view.outputs().empty()) view.add_outputs("color");
  for (std::string& output : *view.mutable_outputs()) {
    const Encoding encoding = ParseEncoding(output);
    if (!output.contains('.') && encoding.format == FileFormat::kRaw)
      output += kOutputTraits[encoding.output].dtype == "uint8" ? ".png" : ".npy";
  }
}

std::vector<uint64_t> ChooseFrames(const RenderOptions& options, std::vector<uint64_t> frames) {
  const farm::Shard shard = At("--shard", [&] { return farm::ReadShard(options.shard); });
  std::erase_if(frames, [&](uint64_t frame) {
    return frame % shard.count != shard.index || frame != options.step.value_or(frame);
  });
  if (options.step && frames.empty())
    Reject("--step: there is no step {} to draw; they count from 0", *options.step);
  return frames;
}

// With several servers, the others take over at once from one that goes.
std::vector<ServiceOptions> EachServer(const ServiceOptions& service) {
  std::vector<ServiceOptions> servers;
  std::istringstream list(service.address);
  for (std::string address; std::getline(list, address, ',');) {
    servers.push_back({address, service.connect});
    servers.back().connect.reconnect_s = 0;
  }
  return servers.size() > 1 ? servers : std::vector{service};
}

void ShareOut(const std::vector<ServiceOptions>& servers, const farm::Run& run) {
  std::atomic<size_t> left = servers.size();
  const auto work = [&](const ServiceOptions& server) {
    try {
      farm::MakeFrames(Service(server).client(), run);
    } catch (const std::exception& exception) {
      const ErrorCode code = AsError(exception).code();
      if ((code == ErrorCode::kUnavailable || code == ErrorCode::kCancelled) && --left > 0)
        return run.warn(fmt::format("going on without {}: {}", server.address, exception.what()));
      run.queue.Stop();
      throw;
    }
  };
  std::vector<std::future<void>> workers;
  workers.reserve(servers.size());
  for (const ServiceOptions& server : servers)
    workers.push_back(std::async(std::launch::async, work, std::cref(server)));
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace

void Render(const RenderOptions& options) {
  farm::Plan plan = ReadJob(options.job);
  for (JobStep& step : plan.steps) {
    At(step.place, [&] {
      for (v1::View& view : *step.request.mutable_views()) UseFileFormats(view);
    });
  }
  const std::vector<uint64_t> all = farm::FramesOf(plan);
  const std::vector<uint64_t> chosen = ChooseFrames(options, all);
  const farm::Manifest manifest(options.out);
  farm::FrameQueue queue(chosen);
  size_t files = 0;
  size_t kept = 0;
  {
    std::mutex mutex;
    ProgressBar progress(chosen.size());
    std::set<std::string> warned;
    const auto made = [&](size_t count) {
      const std::scoped_lock lock(mutex);
      files += count;
      kept += count == 0 ? 1 : 0;
      progress.Advance();
    };
    const auto warn = [&](const std::string& warning) {
      const std::scoped_lock lock(mutex);
      if (warned.insert(warning).second) PrintWarning(warning);
    };
    ShareOut(EachServer(options.job.service), {plan, manifest, queue, made, warn});
  }
  if (chosen.size() == all.size()) manifest.Gather(false);
  fmt::print("Wrote {} {} to {}{}\n", files, files == 1 ? "file" : "files",
             Printable(options.out.string()),
             kept > 0
                 ? fmt::format(", and kept {} finished {}", kept, kept == 1 ? "frame" : "frames")
                 : "");
}

}  // namespace farlight::cli
