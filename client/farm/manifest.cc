#include "client/farm/manifest.h"

#include <fmt/format.h>

#include <map>

#include "renderer/core/digest.h"
#include "renderer/core/error.h"
#include "renderer/core/files.h"
#include "renderer/core/text.h"
#include "server/wire/json_writer.h"

namespace farlight::farm {
namespace {

namespace fs = std::filesystem;

// An empty object if it is missing or damaged.
Json ReadObject(const fs::path& path) {
  std::error_code error;
  Json json = fs::exists(path, error) ? Json::parse(ReadFile(path), nullptr, false) : Json();
  return json.is_object() ? json : Json::object();
}

// A scene from elsewhere must not choose where files are written.
fs::path FolderOf(const std::string& camera) {
  const fs::path folder(camera);
  bool plain = Printable(camera) == camera && folder.is_relative() &&
               folder.lexically_normal().string() == camera;
  for (const fs::path& part : folder) plain = plain && part != ".." && part != "." && !part.empty();
  if (!plain)
    Reject("the camera {} cannot be the name of a folder inside --out; rename it", Quoted(camera));
  return camera;
}

}  // namespace

fs::path Manifest::RecordPath(uint64_t frame) const {
  return out_ / ".farlight" / fmt::format("{:06}.json", frame);
}

void Manifest::Announce(const Json& job) const {
  const fs::path path = out_ / ".farlight" / "job.json";
  if (ReadObject(path) == job) return;
  std::error_code ignored;
  fs::remove(out_ / "manifest.jsonl", ignored);  // It tells of another job.
  WriteFile(path, job.dump());
}

Json Manifest::ReadJob() const {
  Json job = ReadObject(out_ / ".farlight" / "job.json");
  if (job.empty())
    Fail(ErrorCode::kNotFound, "no job has been rendered into {}", Quoted(out_.string()));
  return job;
}

bool Manifest::Intact(const Json& record) const try {
  for (const Json& view : record.at("views")) {
    for (const Json& file : view.at("files")) {
      if (file.at("sha256") !=
          DigestOf(MappedFile(out_ / file.at("path").get<std::string>()).bytes()))
        return false;
    }
  }
  return true;
} catch (const std::exception&) {
  return false;
}

bool Manifest::Keep(const Json& record) const {
  const fs::path path = RecordPath(record["frame"]);
  Json old = ReadObject(path);
  if (old["inputs"] != record["inputs"] || !Intact(old)) return false;
  if (old["job"] == record["job"]) return true;
  old.erase("sources");
  old.update(record);
  WriteFile(path, old.dump());
  return true;
}

size_t Manifest::Save(Json record, v1::Rendering rendering) const {
  const uint64_t number = record["frame"];
  size_t count = 0;
  std::map<std::string, int> views;
  for (v1::Frame& frame : *rendering.mutable_frames()) {
    const int repeat = views[frame.camera()]++;
    const std::string stem =
        fmt::format("{:06}{}", number, repeat == 0 ? "" : fmt::format("-{}", repeat));
    Json files;
    for (const v1::Image& image : frame.images()) {
      const std::string name = image.output() + "." + image.format();
      const fs::path path =
          FolderOf(frame.camera()) / fs::path(fmt::format("{}.{}", stem, name)).filename();
      WriteFile(out_ / path, image.data());
      files[name] = {{"path", path}, {"sha256", DigestOf(image.data())}};
      ++count;
    }
    frame.clear_images();
    frame.clear_progress();
    record["views"].emplace_back(wire::ToJson(frame))["files"] = std::move(files);
  }
  WriteFile(RecordPath(number), record.dump());
  return count;
}

void Manifest::Gather(bool verify, const std::function<void(const Json&)>& visit) const {
  const Json job = ReadJob();
  std::vector<uint64_t> good;
  std::vector<uint64_t> bad;
  std::map<std::string, std::pair<uint64_t, Json>> sources;  // With the first frame of each.
  std::string clash;
  for (uint64_t frame = 0; frame < job.at("end"); ++frame) {
    Json record = ReadObject(RecordPath(frame));
    const bool current = record["job"] == job.at("id") && (!verify || Intact(record));
    (current ? good : bad).push_back(frame);
    if (!current) continue;
    for (const auto& [source, digest] : record["sources"].items()) {
      const auto& [first, known] = sources.try_emplace(source, frame, digest).first->second;
      if (known != digest && clash.empty())
        clash = fmt::format("frames {} and {} were made from different versions of {}", first,
                            frame, source);
    }
  }
  if (const uint64_t frames = job.at("frames"); good.size() < frames) {
    bad.resize(std::min<size_t>(bad.size(), 10));
    Fail(ErrorCode::kUnavailable,
         "{} of {} frames are missing, damaged or out of date, starting with {}; render the job "
         "again",
         frames - good.size(), frames, fmt::join(bad, ", "));
  }
  if (!clash.empty()) Fail(ErrorCode::kUnavailable, "{}; render the job again", Printable(clash));
  AtomicFile lines(out_ / "manifest.jsonl");
  for (const uint64_t frame : good) {
    Json record = ReadObject(RecordPath(frame));
    record.erase("job");
    record.erase("sources");
    lines.Write(record.dump() + "\n");
    if (visit) visit(record);
  }
  lines.Commit();
}

}  // namespace farlight::farm
