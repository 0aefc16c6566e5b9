#include "server/wire/recorder.h"

#include "server/assets/side_files.h"
#include "server/wire/json_writer.h"

namespace farlight::wire {
namespace {

namespace fs = std::filesystem;

// Lays out an asset and its side files in a folder of their own. Returns the asset's new path.
std::string Keep(AssetKind kind, const std::string& given, const OfferedFiles& files,
                 RecordEntry& entry) {
  const std::string path = JoinPath(files.assets.referrer, given);
  const std::string digest = files.offer.Find(path).value_or("");
  std::map<fs::path, std::string> digests{{fs::path(path).filename(), digest}};
  std::string identity = path + digest;
  fs::path depth;  // Keeps what ".." reaches inside the folder.
  const auto sides = FindSideFiles(kind, path, digest, files.offer, files.blobs).value();
  for (const auto& [name, side] : sides) {
    const fs::path relative = fs::path(PlaceOfCopy(name)).lexically_normal();
    identity += digests[relative] = side;
    while (std::distance(depth.begin(), depth.end()) <
           std::count(relative.begin(), relative.end(), ".."))
      depth /= "_";
  }
  const fs::path folder = fs::path("assets") / DigestOf(identity).substr(0, 16) / depth;
  for (const auto& [relative, each] : digests)
    entry.assets[(folder / relative).lexically_normal()] = files.blobs.Hold(each);
  return (folder / fs::path(path).filename()).lexically_normal();
}

// A line and an edit have these fields in common.
template <typename From, typename To>
void MoveEdit(From from, To& to) {
  to.mutable_poses()->swap(*from.mutable_poses());
  to.mutable_vertices()->swap(*from.mutable_vertices());
  to.mutable_remove()->Swap(from.mutable_remove());
  to.set_remove_environment(from.remove_environment());
  if (from.add().ByteSizeLong() > 0) to.mutable_add()->Swap(from.mutable_add());
  if (from.change().ByteSizeLong() > 0) to.mutable_change()->Swap(from.mutable_change());
}

}  // namespace

void Relocate(v1::Scene& scene, const OfferedFiles& files, RecordEntry& entry) {
  scene.clear_embedded();
  std::map<AssetName, std::string> kept;
  const auto keep = [&](AssetKind kind, std::string& path) {
    std::string& moved = kept[{kind, path}];
    if (moved.empty() && !path.empty()) moved = Keep(kind, path, files, entry);
    path = moved;
  };
  for (v1::Object& object : *scene.mutable_objects()) {
    if (object.has_model()) keep(AssetKind::kModel, *object.mutable_model());
    const auto paths = TexturePaths(object.material());
    // By TextureSlot.
    constexpr std::array kFields{
        &v1::Material::mutable_base_color_texture,
        &v1::Material::mutable_metallic_roughness_texture, &v1::Material::mutable_normal_texture,
        &v1::Material::mutable_occlusion_texture, &v1::Material::mutable_emissive_texture};
    for (int slot = 0; slot < kCoreSlots; ++slot) {
      if (paths[slot]) keep(KindOfTexture(slot), *(object.mutable_material()->*kFields[slot])());
    }
  }
  for (v1::Light& light : *scene.mutable_lights()) {
    if (light.has_profile()) keep(AssetKind::kProfile, *light.mutable_profile());
  }
  if (scene.environment().has_map())
    keep(KindOfMap(scene.environment()), *scene.mutable_environment()->mutable_map());
  for (v1::Camera& camera : *scene.mutable_cameras()) {
    if (camera.has_plate()) keep(AssetKind::kPlate, *camera.mutable_plate());
    if (camera.has_calibration())
      camera.set_calibration_text(files.assets.Text(camera.calibration()));
  }
}

RecordEntry RecordScene(v1::Scene scene, const OfferedFiles& files) {
  RecordEntry entry;
  Relocate(scene, files, entry);
  entry.json = WriteJson(scene, 1);
  return entry;
}

RecordEntry RecordStep(v1::StepLine line, const v1::Edit& edit, const OfferedFiles& files) {
  RecordEntry entry;
  if (line.no_frames() && edit.ByteSizeLong() == 0) return entry;
  MoveEdit(edit, line);
  if (line.has_add()) Relocate(*line.mutable_add(), files, entry);
  if (line.has_change()) Relocate(*line.mutable_change(), files, entry);
  entry.json = WriteJson(line);
  return entry;
}

v1::StepRequest StepOf(v1::StepLine line) {
  v1::StepRequest step;
  step.set_time(line.time());
  step.set_no_frames(line.no_frames());
  step.mutable_views()->Swap(line.mutable_views());
  MoveEdit(std::move(line), *step.mutable_edit());
  return step;
}

}  // namespace farlight::wire
