#include "renderer/import/asset.h"

#include "renderer/core/error.h"
#include "renderer/core/text.h"
#include "renderer/import/gltf.h"
#include "renderer/import/gltf_container.h"
#include "renderer/import/prepare_environment.h"
#include "renderer/import/prepare_texture.h"
#include "renderer/import/source_digest.h"

namespace farlight {

bool IsModelFile(std::string_view path) {
  const std::string name = Lowercase(path);
  return name.ends_with(".gltf") || name.ends_with(".glb");
}

void CheckFileType(AssetKind kind, std::string_view path) {
  // Images are known by their first bytes.
  if (kind == AssetKind::kModel && !IsModelFile(path))
    Reject("a model must be a .gltf or .glb file");
}

std::vector<Reference> ListReferences(AssetKind kind, std::string_view file) {
  return kind == AssetKind::kModel ? ListGltfReferences(file) : std::vector<Reference>();
}

Asset Import(AssetKind kind, const AssetFiles& files) {
  if (kind == AssetKind::kModel) return std::make_shared<const Model>(ImportGltf(files));
  if (kind == AssetKind::kEnvironment) return PrepareEnvironment(DecodeImage(files.main));
  return ImportTexture(
      files.main, kind == AssetKind::kColorTexture ? TexelFormat::kSrgb8 : TexelFormat::kLinear8);
}

std::string_view ImporterVersion() { return kSourceDigest; }

}  // namespace farlight
