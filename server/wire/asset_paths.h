// The files that a Scene message names.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "farlight/v1/scene.pb.h"
#include "server/assets/asset_store.h"

namespace farlight::wire {

/// The path that a material gives for each TextureSlot, if it gives one.
std::array<std::optional<std::string>, kTextureSlots> TexturePaths(const v1::Material& material);

AssetKind KindOfTexture(int slot);

/// `referrer` is the path of the file that holds the scene, or empty. `prefix` starts each place.
void ListAssets(const v1::Scene& scene, const std::string& referrer, const std::string& prefix,
                AssetRequests& requests);

/// Loaded assets, by their paths as a message writes them.
struct SceneAssets {
  std::string referrer;
  Assets assets;

  /// @pre ListAssets listed it.
  template <typename T>
  std::shared_ptr<const T> Get(AssetKind kind, const std::string& path) const {
    return std::get<std::shared_ptr<const T>>(assets.at({kind, JoinPath(referrer, path)}));
  }
};

}  // namespace farlight::wire
