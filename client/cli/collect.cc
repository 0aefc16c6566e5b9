#include "client/cli/commands.h"
#include "client/farm/coco.h"
#include "client/farm/manifest.h"
#include "client/farm/previews.h"
#include "renderer/core/text.h"

namespace farlight::cli {
namespace {

namespace fs = std::filesystem;

// Those of workers that were killed. A newer one may belong to a worker that is still writing.
void RemovePartFiles(const fs::path& out) {
  std::vector<fs::path> parts;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(out)) {
    std::error_code error;
    if (IsPartial(entry.path()) &&
        fs::file_time_type::clock::now() - entry.last_write_time(error) > std::chrono::seconds(1))
      parts.push_back(entry.path());
  }
  for (const fs::path& part : parts) fs::remove(part);
}

void Tell(const fs::path& file) { fmt::print("Wrote {}\n", Printable(file.string())); }

}  // namespace

void Collect(const fs::path& out) {
  const farm::Manifest manifest(out);
  const Json job = manifest.ReadJob();
  farm::CocoWriter coco(out, job.at("categories"));
  farm::Pictures all;
  std::map<std::pair<fs::path, std::string>, farm::Pictures> films;  // By camera and output.
  manifest.Gather(true, [&](const Json& record) {
    for (const Json& view : record.at("views")) {
      for (const char* name : {"color.png", "color.jpg", "rgba.png"}) {
        if (!view.at("files").contains(name)) continue;
        const std::string path = view["files"][name].at("path");
        coco.Add(view, path);
        films[{fs::path(path).parent_path(), name}].push_back(out / path);
        break;
      }
    }
  });
  fmt::print("All {} frames are there, and match their digests\n",
             job.at("frames").get<uint64_t>());
  Tell(out / "manifest.jsonl");
  if (coco.Finish() > 0) {
    Tell(out / "annotations.json");
  } else {
    fmt::print("No COCO annotations: they need the outputs color, instance and objects\n");
  }
  RemovePartFiles(out);
  for (const auto& film : films) all.append_range(film.second);
  if (all.empty()) return;
  farm::WriteContactSheet(all, out / "contact.jpg");
  Tell(out / "contact.jpg");
  for (const auto& [source, pictures] : films) {
    if (pictures.size() < 2) continue;
    const fs::path video = out / (source.first.string() + ".mp4");
    if (!farm::WriteVideo(pictures, job.at("fps"), video))
      return fmt::print("No video: it needs ffmpeg on PATH\n");
    Tell(video);
  }
}

}  // namespace farlight::cli
