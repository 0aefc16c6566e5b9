#pragma once

#include <string>
#include <vector>

#include "renderer/core/json.h"

namespace farlight {

/// Whether a buffer only stands in for what EXT_meshopt_compression holds, and so is not read.
bool IsFallbackBuffer(const Json& buffer);

/// Rewrites a document that uses meshopt or Draco as a plain one, with more buffers. Each buffer's
/// URI is its index in `buffers`. Call it only in the import process.
void Decompress(Json& gltf, std::vector<std::string>& buffers);

}  // namespace farlight
