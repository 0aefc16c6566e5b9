#include "server/wire/edit.h"

#include "renderer/core/flag_limits.h"
#include "renderer/core/json.h"
#include "renderer/core/text.h"
#include "server/wire/apply.h"
#include "server/wire/fields.h"
#include "server/wire/json_reader.h"
#include "server/wire/model_summary.h"
#include "server/wire/recorder.h"
#include "server/wire/scene_notes.h"

namespace farlight::wire {
namespace {

constexpr size_t kReportedNameBytes = 256 << 10;

FileOffer ReadOffer(const google::protobuf::Map<std::string, v1::File>& files,
                    const AssetStore& store) {
  std::map<std::string, FileOffer::File> offered;
  for (const auto& [path, file] : files) {
    offered[path] = {file.digest(), file.has_error() ? std::optional(file.error()) : std::nullopt};
  }
  return {store.blobs(), std::move(offered)};
}

LoadedEdit Needing(const FileOffer& offer) {
  v1::FileNeeds needs;
  needs.mutable_paths()->Add(offer.needs().paths.begin(), offer.needs().paths.end());
  needs.mutable_digests()->Add(offer.needs().digests.begin(), offer.needs().digests.end());
  return {.needs = std::move(needs)};
}

std::vector<v1::ModelReport> ReportsOn(const Assets& assets) {
  std::vector<v1::ModelReport> reports;
  size_t names = 0;
  for (const auto& [name, asset] : assets) {
    if (name.first != AssetKind::kModel) continue;
    v1::ModelReport& report =
        reports.emplace_back(ReportOn(name.second, *std::get<std::shared_ptr<const Model>>(asset)));
    // The response must fit in one message.
    for (auto* list : {report.mutable_animations(), report.mutable_variants(),
                       report.mutable_cameras(), report.mutable_lights(), report.mutable_nodes()}) {
      int kept = 0;
      while (kept < list->size() && (names += (*list)[kept].size() + 3) < kReportedNameBytes)
        ++kept;
      list->DeleteSubrange(kept, list->size() - kept);
    }
  }
  return reports;
}

template <typename Message>
std::shared_ptr<const Message> Borrowed(const Message& message) {
  return {std::shared_ptr<void>(), &message};
}

template <typename Message>
std::shared_ptr<const Message> Parsed(std::string_view json) {
  auto message = std::make_shared<Message>();
  ReadJson(json, *message);
  return message;
}

// Each scene comes with the start of its places. Returns nothing if the offer lacks files.
std::optional<SceneAssets> LoadFiles(
    std::initializer_list<std::pair<const v1::Scene*, std::string>> scenes,
    const std::string& referrer, FileOffer& offer, AssetStore& store) {
  SceneAssets loaded{referrer};
  AssetRequests requests;
  for (const auto& [scene, prefix] : scenes) {
    for (const auto& file : scene->embedded()) {
      At(prefix + "embedded." + Printable(file.first, 200),
         [&] { offer.Embed(JoinPath(referrer, file.first), FromBase64(file.second)); });
    }
    ListAssets(*scene, referrer, prefix, requests);
    ReadCalibrationFiles(*scene, prefix, store.blobs(), offer, loaded);
  }
  std::optional<Assets> assets = store.Load(requests, offer, &loaded.fresh_bytes);
  if (!assets) return std::nullopt;
  loaded.assets = std::move(*assets);
  return loaded;
}

// Null if the offer lacks files.
std::shared_ptr<const v1::Scene> SceneOfModel(const std::string& path, FileOffer& offer,
                                              AssetStore& store) {
  const AssetName name{AssetKind::kModel, path};
  const std::optional<Assets> assets = store.Load({{name, ""}}, offer);
  if (!assets) return nullptr;
  return std::make_shared<v1::Scene>(SceneAround(
      path.substr(path.rfind('/') + 1), *std::get<std::shared_ptr<const Model>>(assets->at(name))));
}

// Returns `work()`. An Error gets the title and, if the place that it names is in `file`, its line.
template <typename Work>
decltype(auto) InFile(const std::string& title, const MappedFile* file, const Work& work) {
  return At(title, [&]() -> decltype(auto) {
    try {
      return work();
    } catch (const Error& error) {
      const size_t line = file != nullptr ? LineOfPlace(file->bytes(), error.what()) : 0;
      if (line == 0) throw;
      Fail(error.code(), "line {}: {}", line, error.what());
    }
  });
}

// The edit is recorded if there is a `line` to hold it.
template <typename Request>
LoadedEdit LoadEditOf(const Request& request, AssetStore& store,
                      const std::optional<v1::StepLine>& line) {
  limits::message_bytes.Check(request.ByteSizeLong(), "the request has {} bytes");
  const auto message =
      request.has_edit_json() ? Parsed<v1::Edit>(request.edit_json()) : Borrowed(request.edit());
  FileOffer offer = ReadOffer(request.files(), store);
  const auto files =
      LoadFiles({{&message->add(), "add."}, {&message->change(), "change."}}, "", offer, store);
  if (!files) return Needing(offer);
  const OfferedFiles offered{store.blobs(), offer, *files};
  RecordEntry entry = line ? RecordStep(*line, *message, offered) : RecordEntry();
  entry.amend = Amendment(*message, offered);
  return {std::nullopt,
          [message, files = *files](Scene::Edit& edit) { ApplyEdit(*message, files, edit); },
          ReportsOn(files->assets), std::move(entry), files->fresh_bytes};
}

}  // namespace

LoadedEdit LoadScene(const v1::SceneSource& source, AssetStore& store, bool record) {
  limits::message_bytes.Check(source.ByteSizeLong(), "the request has {} bytes");
  FileOffer offer = ReadOffer(source.files(), store);
  const std::string title = source.has_path() ? Printable(source.path(), 300) : "the scene";
  std::shared_ptr<const v1::Scene> scene;
  std::shared_ptr<const MappedFile> file;
  if (IsModelFile(source.path())) {
    scene = SceneOfModel(source.path(), offer, store);
  } else if (!source.has_path()) {
    scene = source.has_json() ? At(title, [&] { return Parsed<v1::Scene>(source.json()); })
                              : Borrowed(source.scene());
  } else if (const auto digest = At(title, [&] { return offer.Find(source.path()); })) {
    file = std::make_shared<MappedFile>(store.blobs().PathOf(*digest));
  }
  return InFile(title, file.get(), [&]() -> LoadedEdit {
    if (file) scene = Parsed<v1::Scene>(file->bytes());
    const auto files =
        scene ? LoadFiles({{scene.get(), ""}}, source.path(), offer, store) : std::nullopt;
    if (!files) return Needing(offer);
    const auto script = [scene, title, file, files = *files](Scene::Edit& edit) {
      InFile(title, file.get(), [&] {
        AddScene(*scene, files, edit);
        edit.Validate();
      });
    };
    const OfferedFiles offered{store.blobs(), offer, *files};
    RecordEntry entry = record ? RecordScene(*scene, offered) : RecordEntry();
    entry.amend = Amendment(*scene, offered);
    return {std::nullopt, script, ReportsOn(files->assets), std::move(entry), files->fresh_bytes};
  });
}

LoadedEdit LoadEdit(const v1::UpdateRequest& request, AssetStore& store, bool record) {
  std::optional<v1::StepLine> line;
  if (record) line.emplace().set_no_frames(true);
  return LoadEditOf(request, store, line);
}

LoadedEdit LoadEdit(const v1::StepRequest& request, AssetStore& store, bool record) {
  std::optional<v1::StepLine> line;
  if (record) {
    line.emplace().set_no_frames(request.no_frames());
    line->set_time(request.time());
    if (!request.no_frames()) *line->mutable_views() = request.views();
  }
  return LoadEditOf(request, store, line);
}

}  // namespace farlight::wire
