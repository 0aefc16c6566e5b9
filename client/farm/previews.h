// Ways to look at many pictures at once. Each throws Error.
#pragma once

#include <filesystem>
#include <vector>

namespace farlight::farm {

using Pictures = std::vector<std::filesystem::path>;

/// A JPEG file of up to 48 of them, evenly spread. @pre There is one.
void WriteContactSheet(const Pictures& pictures, const std::filesystem::path& file);

/// H.264 in MP4. Returns false if there is no ffmpeg on PATH. @pre They are of one format.
bool WriteVideo(const Pictures& pictures, double fps, const std::filesystem::path& file);

}  // namespace farlight::farm
