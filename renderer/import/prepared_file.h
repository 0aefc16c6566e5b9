// A prepared asset on disk. The format is private to one build: the files are a disposable cache.
#pragma once

#include <filesystem>

#include "renderer/import/asset.h"

namespace farlight {

void WritePrepared(const Asset& asset, const std::filesystem::path& path);

/// Maps the file; vertices and texels are not copied. Throws Error if it is missing or cut short.
Asset ReadPrepared(const std::filesystem::path& path);

}  // namespace farlight
