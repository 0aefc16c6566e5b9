#pragma once

#include <map>
#include <optional>
#include <string>

#include "renderer/import/asset.h"
#include "server/assets/file_offer.h"

namespace farlight {

/// The digests of the files that an asset reads, by their paths from its folder. Nothing, if the
/// offer still needs some. @pre The store has `digest`, which is that of `path`.
std::optional<std::map<std::string, std::string>> FindSideFiles(AssetKind kind,
                                                                const std::string& path,
                                                                const std::string& digest,
                                                                FileOffer& offer,
                                                                const BlobStore& blobs);

}  // namespace farlight
