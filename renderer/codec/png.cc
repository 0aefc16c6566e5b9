#include "renderer/codec/png.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string_view>
#include <vector>

#include "renderer/core/error.h"

namespace farlight {
namespace {

constexpr uint8_t kUpFilter = 2;

std::string BigEndian(uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

void AppendChunk(std::string_view type, std::string_view data, std::string& png) {
  png += BigEndian(data.size());
  const size_t start = png.size();
  png.append(type).append(data);
  png += BigEndian(crc32_gzip_refl(0, reinterpret_cast<uint8_t*>(&png[start]), png.size() - start));
}

// NOLINTBEGIN(modernize-avoid-c-arrays): buffers that are not worth zeroing.
void AppendDeflated(uint8_t* data, size_t size, std::string& png) {
  // Data that does not compress is stored, with five bytes for each block.
  const size_t capacity = size + size / 1024 + 1024;
  const auto deflated = std::make_unique_for_overwrite<uint8_t[]>(capacity);
  const auto scratch = std::make_unique_for_overwrite<uint8_t[]>(ISAL_DEF_LVL1_DEFAULT);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->gzip_flag = IGZIP_ZLIB;
  stream->end_of_stream = 1;
  stream->level = 1;
  stream->level_buf = scratch.get();
  stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream->next_in = data;
  stream->avail_in = size;
  stream->next_out = deflated.get();
  stream->avail_out = capacity;
  if (isal_deflate_stateless(stream.get()) != COMP_OK) Fail(ErrorCode::kInternal, "deflate failed");
  png.reserve(png.size() + stream->total_out + 24);
  AppendChunk("IDAT", {reinterpret_cast<char*>(deflated.get()), stream->total_out}, png);
}

}  // namespace

std::string EncodePng(Extent size, PngLayout layout,
                      const std::function<void(size_t, uint8_t*)>& fill_row) {
  // By PngLayout: bytes a pixel, bits a sample and the colour type.
  constexpr std::array<std::array<char, 3>, 3> kLayouts{{{3, 8, 2}, {4, 8, 6}, {2, 16, 0}}};
  const auto [bytes, bits, type] = kLayouts.at(static_cast<size_t>(layout));
  const size_t stride = static_cast<size_t>(size.width) * bytes;
  const size_t height = size.height;
  const auto filtered = std::make_unique_for_overwrite<uint8_t[]>((stride + 1) * height);
  std::vector<uint8_t> row(stride);
  std::vector<uint8_t> above(stride);
  for (size_t y = 0; y < height; ++y, row.swap(above)) {
    fill_row(y, row.data());
    uint8_t* target = &filtered[y * (stride + 1)];
    *target = kUpFilter;
    std::transform(row.begin(), row.end(), above.begin(), target + 1, std::minus<>());
  }

  std::string png = "\x89PNG\r\n\x1a\n";
  const std::string format{bits, type, 0, 0, 0};
  AppendChunk("IHDR", BigEndian(size.width) + BigEndian(size.height) + format, png);
  AppendDeflated(filtered.get(), (stride + 1) * height, png);
  AppendChunk("IEND", "", png);
  return png;
}
// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace farlight
