#include "renderer/codec/encode.h"

#include <fmt/format.h>
#include <turbojpeg.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>
#include <vector>

#include "renderer/codec/exr.h"
#include "renderer/codec/png.h"
#include "renderer/codec/tiff.h"
#include "renderer/core/error.h"
#include "renderer/core/text.h"
#include "renderer/shading/color.h"

namespace farlight {
namespace {

constexpr std::array<std::string_view, 7> kFormatNames{"raw",  "npy", "png", "jpg",
                                                       "tiff", "exr", "json"};

// Copies three samples of each four. Each copy but the last moves more, which is faster.
template <typename Sample>
void DropFourth(const Sample* source, size_t pixels, void* destination) {
  auto* target = static_cast<char*>(destination);
  if constexpr (sizeof(Sample) == 1) {
    for (; pixels > 4; pixels -= 4, source += 16, target += 12) {
      uint64_t pairs [[gnu::vector_size(16)]];
      std::memcpy(&pairs, source, 16);
      pairs = (pairs & 0xffffff) | pairs >> 32 << 24;
      const uint64_t first = pairs[0];
      const uint64_t second = pairs[1];
      std::memcpy(target, &first, 8);
      std::memcpy(target + 6, &second, 8);
    }
  }
  for (size_t i = 1; i < pixels; ++i, source += 4, target += 3 * sizeof(Sample)) {
    std::memcpy(target, source, 4 * sizeof(Sample));
  }
  std::memcpy(target, source, 3 * sizeof(Sample));
}

template <typename Sample>
void AppendThreeOfFour(const Image& image, std::string& bytes) {
  const size_t start = bytes.size();
  const size_t whole = start + 3 * sizeof(Sample) * image.size.area();
  bytes.resize_and_overwrite(whole, [&](char* data, size_t /*room*/) {
    DropFourth(image.samples<Sample>(), image.size.area(), data + start);
    return whole;
  });
}

std::string WithSamples(std::string bytes, const Image& image) {
  if (image.format == PixelFormat::kRgbx8) {
    AppendThreeOfFour<uint8_t>(image, bytes);
  } else if (image.format == PixelFormat::kRgbx32f) {
    AppendThreeOfFour<float>(image, bytes);
  } else {
    bytes.append(image.samples<char>(), BytesPerPixel(image.format) * image.size.area());
  }
  return bytes;
}

// NumPy's format, version 1.0.
std::string NpyHeader(Extent size, const OutputTraits& traits) {
  const char* type = traits.dtype == "uint8" ? "|u1" : traits.dtype == "uint32" ? "<u4" : "<f4";
  const std::string fields = fmt::format(
      "{{'descr': '{}', 'fortran_order': False, 'shape': ({}, {}{}), }}", type, size.height,
      size.width, traits.channels == 1 ? "" : fmt::format(", {}", traits.channels));
  constexpr char kLength = 118;  // With the ten bytes before it, a multiple of 64.
  return std::string{'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, kLength, 0} +
         fmt::format("{:<{}}\n", fields, kLength - 1);
}

// 0 and 65535 stay the codes for too near and too far.
uint32_t Millimetres(float depth) {
  return depth == 0 ? 0 : static_cast<uint32_t>(std::clamp(depth * 1000.0 + 0.5, 1.0, 65535.0));
}

std::string ToPng(const Image& image, Output output) {
  const size_t width = image.size.width;
  if (image.format == PixelFormat::kRgbx8) {
    return EncodePng(image.size, PngLayout::kRgb8, [&](size_t y, uint8_t* row) {
      DropFourth(image.samples<uint8_t>() + 4 * y * width, width, row);
    });
  }
  if (image.format == PixelFormat::kRgba8) {
    return EncodePng(image.size, PngLayout::kRgba8, [&](size_t y, uint8_t* row) {
      std::copy_n(image.samples<uint8_t>() + 4 * y * width, 4 * width, row);
    });
  }
  if (image.format == PixelFormat::kRgb32f) {
    return EncodePng(image.size, PngLayout::kRgb8, [&](size_t y, uint8_t* row) {
      for (const float x : std::span(image.samples<float>() + 3 * y * width, 3 * width)) {
        const float level = output == kNormals ? (x + 1) / 2 : shading::SrgbFromLinear(x);
        *row++ = static_cast<uint8_t>(std::clamp(255 * level + 0.5f, 0.0f, 255.0f));
      }
    });
  }
  return EncodePng(image.size, PngLayout::kGrey16, [&](size_t y, uint8_t* row) {
    for (size_t i = y * width; i < (y + 1) * width; ++i) {
      const uint32_t value = image.format == PixelFormat::kR32f
                                 ? Millimetres(image.samples<float>()[i])
                                 : image.samples<uint32_t>()[i];
      if (value > 0xffff) {
        Reject("{0} {1} does not fit {0}.png, whose limit is 65535; use {0}.npy",
               kOutputTraits[output].name, value);
      }
      *row++ = value >> 8;
      *row++ = value & 0xff;
    }
  });
}

std::string ToJpeg(const Image& image, int quality) {
  const std::unique_ptr<void, int (*)(tjhandle)> encoder(tjInitCompress(), tjDestroy);
  uint8_t* bytes = nullptr;
  unsigned long size = 0;  // NOLINT(google-runtime-int): TurboJPEG's type.
  const int status =
      tjCompress2(encoder.get(), image.samples<uint8_t>(), image.size.width, 0, image.size.height,
                  TJPF_RGBX, &bytes, &size, quality > 90 ? TJSAMP_444 : TJSAMP_420, quality, 0);
  const std::unique_ptr<uint8_t, void (*)(uint8_t*)> owner(bytes, tjFree);
  if (status != 0) Fail(ErrorCode::kInternal, "JPEG: {}", tjGetErrorStr2(encoder.get()));
  return {reinterpret_cast<const char*>(bytes), size};
}

}  // namespace

std::string_view NameOf(FileFormat format) { return kFormatNames.at(static_cast<size_t>(format)); }

Encoding ParseEncoding(std::string_view name) {
  const size_t dot = name.find('.');
  const std::string output = Lowercase(name.substr(0, dot));

  std::vector<std::string> known;
  known.reserve(kOutputTraits.size());
  for (const OutputTraits& traits : kOutputTraits) known.emplace_back(traits.name);
  const auto found = std::find(known.begin(), known.end(), output);
  if (found == known.end())
    Reject("unknown output {}{}", Quoted(output), Suggestion(output, known));
  const auto index = static_cast<Output>(found - known.begin());

  const std::string_view formats = kOutputTraits[index].formats;
  std::string format = Lowercase(
      dot == std::string_view::npos ? formats.substr(0, formats.find(',')) : name.substr(dot + 1));
  if (format == "jpeg") format = "jpg";
  if (format == "tif") format = "tiff";
  const auto* match = std::find(kFormatNames.begin(), kFormatNames.end(), format);
  if (match == kFormatNames.end() || !formats.contains(format))
    Reject("{} has no format {}; it has {}", output, Quoted(format), formats);
  return {index, static_cast<FileFormat>(match - kFormatNames.begin())};
}

std::string Encode(const Image& image, const Encoding& encoding) {
  const OutputTraits& traits = kOutputTraits[encoding.output];
  switch (encoding.format) {
    case FileFormat::kPng:
      return ToPng(image, encoding.output);
    case FileFormat::kJpeg:
      return ToJpeg(image, encoding.jpeg_quality);
    case FileFormat::kTiff:
      return EncodeTiff(image.size, traits, WithSamples("", image));
    case FileFormat::kExr:
      return EncodeExr(image, traits);
    case FileFormat::kNpy:
      return WithSamples(NpyHeader(image.size, traits), image);
    default:
      return WithSamples("", image);
  }
}

}  // namespace farlight
