#include "renderer/import/prepare_texture.h"

#include "renderer/core/digest.h"
#include "renderer/import/image_decoder.h"
#include "renderer/import/resample.h"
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

}  // namespace

std::shared_ptr<const Texture> PrepareTexture(Extent size, TexelFormat format,
                                              std::vector<uint32_t> texels) {
  const uint64_t key = HashSpan<uint32_t>(texels, Hash(size, format));
  if (format == TexelFormat::kLinear8) AppendMips(size, Linear8(), texels);
  if (format == TexelFormat::kSrgb8) AppendMips(size, Srgb8(), texels);
  if (format == TexelFormat::kRgb9e5) AppendMips(size, Rgb9e5(), texels);
  const auto storage = std::make_shared<HeapStorage<std::vector<uint32_t>>>();
  storage->contents = std::move(texels);
  return std::make_shared<Texture>(Texture{key, size, format, storage->contents, storage});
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
    for (size_t i = 0; i < bitmap.pixels.size(); ++i) {
      const Eigen::Array4f value = bitmap.LinearAt(i);
      bitmap.pixels[i] = format == TexelFormat::kRgb9e5  ? Rgb9e5::Store(value)
                         : format == TexelFormat::kSrgb8 ? srgb.Store(value)
                                                         : Linear8::Store(value.min(1));
    }
  }
  return PrepareTexture(bitmap.size, format, std::move(bitmap.pixels));
}

}  // namespace farlight
