#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "renderer/scene/texture.h"

namespace farlight {

/// Adds mip levels, averaged in linear light, to texels in `format`.
std::shared_ptr<const Texture> PrepareTexture(Extent size, TexelFormat format,
                                              std::vector<uint32_t> texels);

/// Decodes a file first, so call it only in the import process.
/// @pre `format` has 8 bits a channel.
std::shared_ptr<const Texture> ImportTexture(std::string_view file, TexelFormat format);

}  // namespace farlight
