#include "client/cli/probe_files.h"

#include "renderer/codec/encode.h"
#include "renderer/core/error.h"
#include "renderer/core/files.h"
#include "renderer/core/text.h"

namespace farlight::cli {
namespace {

// Ward's RGBE, with no runs.
std::string EncodeHdr(const Radiances& image) {
  std::string bytes = fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n",
                                  image.size.height, image.size.width);
  for (const Eigen::Array4f& pixel : image.pixels) {
    int exponent = 0;
    std::frexp(std::clamp(pixel.head<3>().maxCoeff() * 1.002f, 1e-30f, 1e30f), &exponent);
    for (int i = 0; i < 3; ++i)
      bytes += static_cast<char>(std::lround(std::min(std::ldexp(pixel[i], 8 - exponent), 255.0f)));
    bytes += static_cast<char>(exponent + 128);
  }
  return bytes;
}

}  // namespace

ProbeFile ReadProbe(const std::string& path, ProbeLayout layout) {
  const std::string bytes = ReadFile(path);
  return At(Printable(path), [&] {
    Bitmap bitmap = DecodeImage(bytes);
    layout = Recognise(bitmap, layout);
    return ProbeFile{Linearised(std::move(bitmap)), layout};
  });
}

void WriteImage(const std::string& path, const Radiances& image) {
  const std::string type = FileType(path);
  if (type == ".hdr") return WriteFile(path, EncodeHdr(image));
  Image plain;
  if (type == ".exr") {
    std::ranges::copy(image.pixels,
                      plain.Allocate<Eigen::Array4f>(image.size, PixelFormat::kRgbx32f));
    return WriteFile(path, Encode(plain, {kRadiance, FileFormat::kExr}));
  }
  if (type != ".png" && type != ".jpg" && type != ".jpeg")
    Reject("--out: expected an .hdr, .exr, .png or .jpg file, but found {}", Quoted(path));
  const Srgb8 srgb;
  std::ranges::transform(image.pixels, plain.Allocate<uint32_t>(image.size, PixelFormat::kRgbx8),
                         [&](const Eigen::Array4f& pixel) { return srgb.Store(pixel); });
  WriteFile(path,
            Encode(plain, {kColor, type == ".png" ? FileFormat::kPng : FileFormat::kJpeg, 95}));
}

}  // namespace farlight::cli
