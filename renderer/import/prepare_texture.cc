#include "renderer/import/prepare_texture.h"

#include "renderer/core/digest.h"
#include "renderer/import/image_decoder.h"
#include "renderer/scene/resample.h"
#include "renderer/scene/texels.h"

namespace farlight {
namespace {

template <typename Codec>
void AppendMips(Extent size, const Codec& codec, std::vector<uint32_t>& texels) {
  size_t total = 0;
  for (int level = 0; level < MipCount(size); ++level) total += MipExtent(size, level).area();
  texels.resize(total);
  uint32_t* source = texels.data();
  for (int level = 1; level < MipCount(size); ++level) {
    const Extent from = MipExtent(size, level - 1);
    uint32_t* target = source + from.area();
    Resample(
        from, MipExtent(size, level), [&](size_t i) { return codec.Load(source[i]); },
        [&](size_t i, const Eigen::Array4f& value) { target[i] = codec.Store(value); });
    source = target;
  }
}

bool IsTranslucent(Extent size, std::span<const uint32_t> texels) {
  const int step = std::clamp(std::min(size.width, size.height) / 128, 1, 4);
  const auto partial = [&](int x, int y) {
    const uint32_t alpha = texels[size_t{1} * std::min(y, size.height - 1) * size.width +
                                  std::min(x, size.width - 1)] >>
                           24;
    return alpha > 8 && alpha < 240;
  };
  int plateaus = 0;
  for (int y = 0; y < size.height; y += step) {
    for (int x = 0; x < size.width; x += step) {
      bool all = true;
      for (int i = 0; i < 9 && all; ++i) all = partial(x + i % 3 * step, y + i / 3 * step);
      plateaus += all;
    }
  }
  return size.area() < 4096 || plateaus > std::ssize(texels) / (step * step) / 1000;
}

}  // namespace

std::shared_ptr<const Texture> PrepareTexture(Extent size, TexelFormat format,
                                              std::vector<uint32_t> texels) {
  const uint64_t key = HashSpan<uint32_t>(texels, Hash(size, format));
  const bool translucent = format == TexelFormat::kSrgb8 && IsTranslucent(size, texels);
  if (format == TexelFormat::kLinear8) AppendMips(size, Linear8(), texels);
  if (format == TexelFormat::kSrgb8) AppendMips(size, Srgb8(), texels);
  if (format == TexelFormat::kRgb9e5) AppendMips(size, Rgb9e5(), texels);
  const auto storage = std::make_shared<HeapStorage<std::vector<uint32_t>>>();
  storage->contents = std::move(texels);
  return std::make_shared<Texture>(
      Texture{key, size, format, storage->contents, storage, translucent});
}

std::shared_ptr<const Texture> ImportTexture(std::string_view file, TexelFormat format) {
  Bitmap bitmap = DecodeImage(file);
  if (bitmap.linear()) {
    const Srgb8 srgb;
    // Only this format holds over 1, and it has no alpha.
    if (format == TexelFormat::kSrgb8 &&
        std::ranges::all_of(bitmap.floats,
                            [](const Eigen::Array4f& pixel) { return pixel[3] >= 1; }))
      format = TexelFormat::kRgb9e5;
    bitmap.pixels.resize(bitmap.size.area());
    ParallelRuns(bitmap.pixels.size(), 1 << 16, [&](size_t first, size_t end) {
      for (size_t i = first; i < end; ++i) {
        const Eigen::Array4f value = bitmap.LinearAt(i);
        bitmap.pixels[i] = format == TexelFormat::kRgb9e5  ? Rgb9e5::Store(value)
                           : format == TexelFormat::kSrgb8 ? srgb.Store(value)
                                                           : Linear8::Store(value.min(1));
      }
    });
  }
  return PrepareTexture(bitmap.size, format, std::move(bitmap.pixels));
}

}  // namespace farlight
