#pragma once

#include <map>
#include <optional>
#include <string>

#include "renderer/import/asset.h"
#include "server/assets/file_offer.h"

namespace farlight {

/// Where a recording puts a side file, from the asset's folder. It is looked for there first.
std::string PlaceOfCopy(const std::string& side_file);

/// The digests of the files that an asset reads, by their paths from its folder. Nothing, if the
/// offer still needs some. @pre The store has `digest`, which is that of `path`.
std::optional<std::map<std::string, std::string>> FindSideFiles(AssetKind kind,
                                                                const std::string& path,
                                                                const std::string& digest,
                                                                FileOffer& offer,
                                                                const BlobStore& blobs);

}  // namespace farlight
