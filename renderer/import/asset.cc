#include "renderer/import/asset.h"

#include "renderer/core/error.h"
#include "renderer/core/text.h"
#include "renderer/import/gltf.h"
#include "renderer/import/gltf_container.h"
#include "renderer/import/mesh_file.h"
#include "renderer/import/mesh_file_references.h"
#include "renderer/import/photometry.h"
#include "renderer/import/prepare_environment.h"
#include "renderer/import/prepare_texture.h"
#include "renderer/import/source_digest.h"

namespace farlight {

namespace {

bool IsGltf(const std::string& type) { return type == ".gltf" || type == ".glb"; }

std::shared_ptr<const Plate> ImportPlate(Bitmap bitmap) {
  auto plate = std::make_shared<Plate>(Plate{bitmap.size, !bitmap.linear()});
  for (const Eigen::Array4f& pixel : Linearised(std::move(bitmap)).pixels)
    plate->pixels.push_back({pixel[0], pixel[1], pixel[2], 1});
  return plate;
}

}  // namespace

bool IsModelFile(std::string_view path) {
  const std::string type = FileType(path);
  return IsGltf(type) || type == ".obj" || type == ".stl" || type == ".ply" || type == ".dae";
}

void CheckFileType(AssetKind kind, std::string_view path) {
  // Images are known by their first bytes.
  if (kind == AssetKind::kModel && !IsModelFile(path))
    Reject("a model must be a .gltf, .glb, .obj, .stl, .ply or .dae file");
}

std::vector<Reference> ListReferences(std::string_view path, std::string_view file) {
  const std::string type = FileType(path);
  return IsGltf(type) ? ListGltfReferences(file) : ListMeshFileReferences(type, file);
}

Asset Import(AssetKind kind, const AssetFiles& files) {
  if (kind == AssetKind::kModel) {
    return std::make_shared<const Model>(IsGltf(files.type) ? ImportGltf(files)
                                                            : ImportMeshFile(files));
  }
  if (kind == AssetKind::kProfile) return std::make_shared<const Profile>(ReadProfile(files.main));
  if (kind == AssetKind::kPlate) return ImportPlate(DecodeImage(files.main));
  if (const int layout = static_cast<int>(kind) - static_cast<int>(AssetKind::kEnvironment);
      layout >= 0)
    return PrepareEnvironment(DecodeImage(files.main), static_cast<ProbeLayout>(layout));
  return ImportTexture(
      files.main, kind == AssetKind::kColorTexture ? TexelFormat::kSrgb8 : TexelFormat::kLinear8);
}

std::string_view ImporterVersion() { return kSourceDigest; }

}  // namespace farlight
