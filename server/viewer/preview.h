#pragma once

#include <string>

#include "renderer/codec/encode.h"

namespace farlight::viewer {

/// A raw depth, label, instance or normal image as a picture to look at. Any other is black.
std::string Preview(Output output, Extent size, std::string_view raw, FileFormat format);

}  // namespace farlight::viewer
