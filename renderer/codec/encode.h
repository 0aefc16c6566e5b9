#pragma once

#include <string>
#include <string_view>

#include "renderer/core/image.h"
#include "renderer/core/output.h"

namespace farlight {

enum class FileFormat { kRaw, kNpy, kPng, kJpeg, kTiff, kExr, kJson };

std::string_view NameOf(FileFormat format);

/// An output and the format that it travels in.
struct Encoding {
  Output output = kColor;
  FileFormat format = FileFormat::kRaw;
  int jpeg_quality = 90;
};

/// Reads "depth" or "color.jpg", in any letter case. Throws Error for an unknown output or a
/// format that cannot hold it.
Encoding ParseEncoding(std::string_view name);

/// Thread-safe. @pre The output is an image.
std::string Encode(const Image& image, const Encoding& encoding);

}  // namespace farlight
