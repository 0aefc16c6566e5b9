// libFuzzer's entry point, for the parser that $FARLIGHT_FUZZ names. See `./dev fuzz`.
#include "client/farm/motion.h"
#include "client/farm/variation.h"
#include "renderer/import/calibration.h"
#include "renderer/import/mesh_file_references.h"
#include "renderer/import/photometry.h"
#include "renderer/import/ply_faces.h"
#include "server/drake/form.h"
#include "server/drake/posted_scene.h"
#include "server/wire/edit.h"
#include "server/wire/json_reader.h"
#include "server/wire/recorder.h"
#include "server/wire/view.h"

namespace farlight::test {
namespace {

// With no device, and an importer that fails.
const Backend& TheBackend() {
  static DiskCache disk("fuzz-cache");
  static Importer none("/bin/false");
  static AssetStore assets("fuzz-cache", disk, none);
  static SessionTable sessions(1);
  static WorkerPool workers;
  static Intake intake(workers);
  static const Backend kBackend{assets, sessions, workers, intake};
  return kBackend;
}

void Open(std::string_view json, Session& session) {
  v1::SceneSource source;
  source.mutable_json()->assign(json);
  const wire::LoadedEdit scene = wire::LoadScene(source, TheBackend().assets, false);
  if (!scene.needs) session.Update(scene.script);
}

void ParseSteps(std::string_view bytes) {
  Session session;
  Open(
      R"({"cameras": [{"name": "main"}], "objects": [{"name": "a", "mesh": {"positions": [0, 0, 0, 1, 0, 0, 0, 1, 0]}}]})",
      session);
  for (wire::NumberedStep& line : wire::ReadSteps(bytes)) {
    const v1::StepRequest request = wire::StepOf(std::move(line.step));
    const wire::LoadedEdit edit = wire::LoadEdit(request, TheBackend().assets, false);
    if (!edit.needs)
      session.Step(edit.script, wire::ReadViews(request), request.time(), {},
                   [](const auto& /*shots*/) {});
  }
}

void ParseJob(std::string_view bytes) {
  v1::Job job;
  wire::ReadJson(bytes, job);
  v1::Edit edit;
  farm::Motion(job).AddPoses(0.7, 0.3, edit);
  if (!job.vary().empty())
    wire::ReadJson(farm::Variation(ParseJson(job.vary())).Of(1, 5).dump(), edit);
}

void ParsePly(std::string_view bytes) {
  MeshData square{.vertices = std::vector<Vertex>(4), .indices = {0, 1, 2, 0, 2, 3}};
  PaintPlyFaces(bytes, square);
}

// It must return or throw Error.
void Parse(std::string_view parser, std::string_view bytes) {
  if (Session session; parser == "scene") Open(bytes, session);
  if (parser == "steps") ParseSteps(bytes);
  if (parser == "job") ParseJob(bytes);
  if (parser == "form") drake::ReadForm(bytes.substr(0, bytes.find('\n')), bytes);
  if (parser == "drake") drake::SceneReader().Read(bytes, TheBackend());
  if (parser == "profile") ReadProfile(bytes);
  if (parser == "ply") ParsePly(bytes);
  if (parser == "mtl") ReadMtlMaps(bytes);
  if (parser == "calibration") ReadCalibration(bytes);
  if (parser == "gltf" && ListReferences("model.gltf", bytes).empty())
    Import(AssetKind::kModel, {.main = bytes, .type = ".gltf"});
}

}  // namespace
}  // namespace farlight::test

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) try {
  static const std::string kParser = std::getenv("FARLIGHT_FUZZ");
  farlight::test::Parse(kParser, {bytes, size});
  return 0;
} catch (const farlight::Error&) {
  return 0;
}
