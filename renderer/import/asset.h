#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "renderer/import/asset_files.h"
#include "renderer/scene/model.h"

namespace farlight {

/// What a file is imported as.
/// The last four are environments, in the order of ProbeLayout.
enum class AssetKind {
  kModel,
  kColorTexture,
  kDataTexture,
  kProfile,
  kPlate,
  kEnvironment,
  kLatLong,
  kMirrorBall,
  kAngular
};

using Asset = std::variant<std::shared_ptr<const Model>, std::shared_ptr<const Texture>,
                           std::shared_ptr<const EnvironmentMap>, std::shared_ptr<const Profile>,
                           std::shared_ptr<const Plate>>;

/// Whether the name ends as that of a model that can be imported.
bool IsModelFile(std::string_view path);

/// Throws Error unless a file with this name can be imported as `kind`.
void CheckFileType(AssetKind kind, std::string_view path);

/// The files that a model or its material library names. Safe outside the import process.
std::vector<Reference> ListReferences(std::string_view path, std::string_view file);

/// Decodes, validates and prepares. Call it only in the import process.
Asset Import(AssetKind kind, const AssetFiles& files);

/// Changes with the importers' code, so that one build never reads another's prepared files.
std::string_view ImporterVersion();

}  // namespace farlight
