// The files that a Scene message names.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "farlight/v1/scene.pb.h"
#include "server/assets/asset_store.h"

namespace farlight::wire {

/// The path that a material gives for each TextureSlot, if it gives one.
std::array<std::optional<std::string>, kCoreSlots> TexturePaths(const v1::Material& material);

AssetKind KindOfTexture(int slot);
AssetKind KindOfMap(const v1::Environment& environment);

/// `referrer` is the path of the file that holds the scene, or empty. `prefix` starts each place.
void ListAssets(const v1::Scene& scene, const std::string& referrer, const std::string& prefix,
                AssetRequests& requests);

/// Whether the scene names any file.
bool NamesFiles(const v1::Scene& scene);

/// Loaded assets, by their paths as a message writes them.
struct SceneAssets {
  std::string referrer;
  Assets assets;
  std::map<std::string, std::string> texts;  ///< Of calibration files.
  uint64_t fresh_bytes = 0;                  ///< As AssetStore::Load counts them.

  const std::string& Text(const std::string& path) const {
    return texts.at(JoinPath(referrer, path));
  }

  /// @pre ListAssets listed it.
  template <typename T>
  std::shared_ptr<const T> Get(AssetKind kind, const std::string& path) const {
    return std::get<std::shared_ptr<const T>>(assets.at({kind, JoinPath(referrer, path)}));
  }
};

/// Adds the text of each calibration file that the offer holds.
void ReadCalibrationFiles(const v1::Scene& scene, const std::string& prefix, const BlobStore& blobs,
                          FileOffer& offer, SceneAssets& assets);

}  // namespace farlight::wire
