#include "server/viewer/preview.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "renderer/shading/portable.h"

namespace farlight::viewer {
namespace {

using shading::vec3;

template <typename Sample, typename Paint>
void Fill(std::string_view raw, glm::u8vec4* pixels, const Paint& paint) {
  for (Sample sample{}; !raw.empty(); raw.remove_prefix(sizeof(sample))) {
    raw.copy(reinterpret_cast<char*>(&sample), sizeof(sample));
    *pixels++ = glm::u8vec4(paint(sample) * 255.0f + 0.5f, 255);
  }
}

bool IsMeasured(float depth) { return depth > 0 && std::isfinite(depth); }

// From pale to dark, by the logarithm, between the nearest and the farthest.
void FillDepths(std::string_view raw, glm::u8vec4* pixels) {
  float near = INFINITY;
  float far = 0;
  Fill<float>(raw, pixels, [&](float depth) {
    if (IsMeasured(depth))
      std::tie(near, far) = std::pair(std::min(near, depth), std::max(far, depth));
    return vec3(0);
  });
  constexpr std::array<vec3, 4> kRamp{
      {{1, 0.95, 0.7}, {0.95, 0.5, 0.25}, {0.55, 0.15, 0.5}, {0.1, 0.08, 0.3}}};
  const float scale = 2.999f / std::max(std::log(far / near), 1e-3f);
  Fill<float>(raw, pixels, [&](float depth) {
    if (!IsMeasured(depth)) return vec3(0);
    const float at = std::log(depth / near) * scale;
    const auto below = static_cast<size_t>(at);
    return mix(kRamp.at(below), kRamp.at(below + 1), at - static_cast<float>(below));
  });
}

vec3 ColorOfNumber(uint32_t number) {
  const auto turn = static_cast<float>(number * 0x9e3779b9U) * 0x1p-32f;
  const vec3 hue = clamp(abs(fract(turn - vec3(0, 1, 2) / 3.0f) - 0.5f) * 6.0f - 1.0f, 0.0f, 1.0f);
  return (0.2f + 0.8f * hue) *
         (number == 0 ? 0 : 0.6f + 0.4f * static_cast<float>(number * 0xc13fa9a9U) * 0x1p-32f);
}

}  // namespace

std::string Preview(Output output, Extent size, std::string_view raw, FileFormat format) {
  Image image;
  auto* pixels = image.Allocate<glm::u8vec4>(size, PixelFormat::kRgbx8);
  std::fill_n(pixels, size.area(), glm::u8vec4(0));
  if (output == kDepth) FillDepths(raw, pixels);
  if (output == kLabel || output == kInstance) Fill<uint32_t>(raw, pixels, ColorOfNumber);
  if (output == kNormals)
    Fill<vec3>(raw, pixels,
               [](vec3 n) { return n == vec3(0) ? n : 0.5f + n * vec3(0.5, -0.5, -0.5); });
  return Encode(image, {kColor, format});
}

}  // namespace farlight::viewer
