#include "renderer/import/image_decoder.h"

#include <spng.h>
#include <stb/stb_image.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <array>
#include <cstring>
#include <memory>
#include <sstream>
#include <string>
#include <utility>

#include "renderer/core/error.h"
#include "renderer/core/flag_limits.h"
#include "renderer/core/text.h"
#include "renderer/import/exr_decoder.h"

namespace farlight {
namespace {

Bitmap Allocate(int64_t width, int64_t height) {
  const Extent size = CheckedExtent(width, height);
  return {size, std::vector<uint32_t>(size.area())};
}

Bitmap DecodePng(std::string_view bytes) {
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> png(spng_ctx_new(0), spng_ctx_free);
  const auto check = [](int code) {
    if (code != 0) Reject("the PNG is damaged: {}", spng_strerror(code));
  };
  check(spng_set_chunk_limits(png.get(), 64 << 20, 64 << 20));
  check(spng_set_png_buffer(png.get(), bytes.data(), bytes.size()));
  spng_ihdr header{};
  check(spng_get_ihdr(png.get(), &header));
  Bitmap bitmap = Allocate(header.width, header.height);
  check(spng_decode_image(png.get(), bitmap.pixels.data(), 4 * bitmap.pixels.size(), SPNG_FMT_RGBA8,
                          SPNG_DECODE_TRNS));
  if (bytes.rfind("IEND\xae\x42\x60\x82") == std::string_view::npos) Reject("the PNG is cut short");
  return bitmap;
}

Bitmap DecodeJpeg(std::string_view bytes) {
  const std::unique_ptr<void, int (*)(tjhandle)> jpeg(tjInitDecompress(), tjDestroy);
  const auto check = [&](int code) {
    if (code != 0) Reject("the JPEG is damaged: {}", tjGetErrorStr2(jpeg.get()));
  };
  const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
  int width = 0;
  int height = 0;
  int unused = 0;
  check(tjDecompressHeader3(jpeg.get(), data, bytes.size(), &width, &height, &unused, &unused));
  Bitmap bitmap = Allocate(width, height);
  check(tjDecompress2(jpeg.get(), data, bytes.size(),
                      reinterpret_cast<uint8_t*>(bitmap.pixels.data()), width, 0, height, TJPF_RGBA,
                      TJFLAG_LIMITSCANS | TJFLAG_STOPONWARNING));
  return bitmap;
}

Bitmap DecodeWebp(std::string_view bytes) {
  const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
  int width = 0;
  int height = 0;
  if (!WebPGetInfo(data, bytes.size(), &width, &height)) Reject("the WebP's header is damaged");
  Bitmap bitmap = Allocate(width, height);
  if (!WebPDecodeRGBAInto(data, bytes.size(), reinterpret_cast<uint8_t*>(bitmap.pixels.data()),
                          4 * bitmap.pixels.size(), 4 * width))
    Reject("the WebP is damaged, cut short or animated");
  return bitmap;
}

// TGA has no signature, only a palette flag and a kind of image.
bool IsTga(std::string_view bytes) {
  return bytes.size() > 18 && (bytes[1] == 0 || bytes[1] == 1) &&
         std::string_view("\1\2\3\11\12\13").contains(bytes[2]);
}

Bitmap DecodeTga(std::string_view bytes) {
  std::array<uint16_t, 2> size{};
  std::memcpy(size.data(), bytes.data() + 12, 4);
  Bitmap bitmap = Allocate(size[0], size[1]);
  // stb_image takes missing bytes as zeros, so see whether it reads into some padding.
  std::string padded = std::string(bytes) + std::string(1024, '\0');
  const std::unique_ptr<FILE, int (*)(FILE*)> file(fmemopen(padded.data(), padded.size(), "rb"),
                                                   fclose);
  int unused = 0;
  const std::unique_ptr<void, void (*)(void*)> pixels(
      stbi_load_from_file(file.get(), &unused, &unused, &unused, 4), stbi_image_free);
  if (!pixels) Reject("the TGA is damaged: {}", stbi_failure_reason());
  if (std::cmp_greater(ftell(file.get()), bytes.size())) Reject("the TGA is cut short");
  std::memcpy(bitmap.pixels.data(), pixels.get(), 4 * bitmap.pixels.size());
  return bitmap;
}

// Ward's RGBE format. stb_image loops for ever on some files that are cut short.
class HdrReader {
 public:
  explicit HdrReader(std::string_view bytes) : rest_(bytes) {}

  Bitmap Read() {
    for (std::string_view line = Line(); !line.empty(); line = Line()) {
      if (line.starts_with("FORMAT=") && !line.contains("32-bit_rle_rgbe")) {
        Reject("the HDR image has {}; only 32-bit_rle_rgbe is read", Quoted(line));
      }
    }
    const std::string resolution(Line());
    std::istringstream words(resolution);
    std::string rows;
    std::string columns;
    int64_t height = 0;
    int64_t width = 0;
    if (!(words >> rows >> height >> columns >> width) || rows != "-Y" || columns != "+X") {
      Reject("the HDR image's size is {}; expected '-Y height +X width'", Quoted(resolution));
    }
    Bitmap bitmap = Allocate(width, height);
    bitmap.rgbe = true;
    for (int64_t y = 0; y < height; ++y)
      ReadRow(reinterpret_cast<char*>(&bitmap.pixels[y * width]), width);
    return bitmap;
  }

 private:
  std::string_view Take(size_t count) {
    if (count > rest_.size()) Reject("the HDR image is cut short");
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }

  std::string_view Line() {
    std::string_view line = Take(rest_.find('\n'));
    Take(1);
    if (line.ends_with('\r')) line.remove_suffix(1);
    return line;
  }

  void ReadRow(char* row, size_t width) {
    const std::string marker{2, 2, static_cast<char>(width >> 8), static_cast<char>(width & 0xff)};
    if (width < 8 || !rest_.starts_with(marker)) {
      std::memcpy(row, Take(4 * width).data(), 4 * width);
      return;
    }
    Take(marker.size());
    for (int channel = 0; channel < 4; ++channel) {
      for (size_t x = 0; x < width;) {
        const auto code = static_cast<uint8_t>(Take(1)[0]);
        const bool repeat = code > 128;
        const size_t count = repeat ? code - 128 : code;
        if (count == 0 || x + count > width)
          Reject("the HDR image is damaged: a run overflows its row");
        const std::string_view values = Take(repeat ? 1 : count);
        for (size_t i = 0; i < count; ++i) row[4 * x++ + channel] = values[repeat ? 0 : i];
      }
    }
  }

  std::string_view rest_;
};

}  // namespace

Extent CheckedExtent(int64_t width, int64_t height) {
  if (width < 1 || height < 1) Reject("the image is {}x{} pixels", width, height);
  limits::image_side.Check(std::max(width, height), "the image has {} pixels a side");
  return {static_cast<int>(width), static_cast<int>(height)};
}

Bitmap DecodeImage(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return DecodePng(bytes);
  if (bytes.starts_with("\xff\xd8")) return DecodeJpeg(bytes);
  if (bytes.starts_with("#?")) return HdrReader(bytes).Read();
  if (bytes.starts_with("RIFF")) return DecodeWebp(bytes);
  if (bytes.starts_with("v/1\1")) return DecodeExr(bytes);
  if (IsTga(bytes)) return DecodeTga(bytes);
  Reject("it is not a PNG, JPEG, WebP, TGA, Radiance HDR or EXR image: it starts with {}",
         Quoted(bytes.substr(0, 8)));
}

}  // namespace farlight
