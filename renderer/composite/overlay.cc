#include "renderer/composite/overlay.h"

#include "renderer/core/parallel.h"
#include "renderer/scene/resample.h"
#include "renderer/shading/display.h"

namespace farlight::composite {
namespace {

using shading::vec3, shading::vec4;

// Less than any one sample covers, and more than rounding leaves.
constexpr float kLeastCoverage = 1e-4f;

class Difference {
 public:
  explicit Difference(const std::array<Image, kStageCount>& stages)
      : size_(stages[kWhole].size),
        whole_(stages[kWhole].samples<vec4>()),
        catchers_(stages[kCatchers].samples<vec4>()),
        matte_(stages[kMatte].samples<vec4>()) {}

  // Shadows multiply the plate and added light adds to it. That is the plain difference where a
  // catcher has the plate's colour, and it has less noise, and no error where the colour is off.
  std::pair<vec4, vec4> At(int x, int y) const {
    const size_t i = Index(x, y);
    const vec4 whole = whole_[i];
    if (catchers_ == nullptr) return {whole, vec4(1 - whole.w)};
    const float open = 1 - Covered(i);
    const vec3 shade = open == 1 ? Shade(i) : ShadeAround(x, y);
    const float through_glass =
        open == 1 ? 0 : std::max(1 - whole.w - open * (1 - catchers_[i].w), 0.0f);
    return {vec4(vec3(whole) - min(open * shade * vec3(catchers_[i]),
                                   open == 1 ? vec3(whole) : vec3(INFINITY)),
                 std::max(1 - open - through_glass, 0.0f)),
            vec4(open * (1.0f - catchers_[i].w * (1.0f - shade)) + through_glass, 0)};
  }

 private:
  size_t Index(int x, int y) const {
    return size_t{1} * std::clamp(y, 0, size_.height - 1) * size_.width +
           std::clamp(x, 0, size_.width - 1);
  }

  float Covered(size_t i) const {
    const float covered = matte_[i].w - matte_[i].y;
    return covered < kLeastCoverage ? 0 : covered;
  }

  vec3 Shade(size_t i) const {
    return min((vec3(whole_[i]) + 1e-30f) / (vec3(catchers_[i]) + 1e-30f), 1.0f);
  }

  // At an object's edge, its light is mixed with the catcher's.
  vec3 ShadeAround(int x, int y) const {
    vec4 sum(1e-9f);
    for (int k = 0; k < 9; ++k) {
      const size_t i = Index(x + k % 3 - 1, y + k / 3 - 1);
      if (Covered(i) == 0) sum += vec4(Shade(i), 1);
    }
    return vec3(sum) / sum.w;
  }

  Extent size_;
  const vec4* whole_;
  const vec4* catchers_;
  const vec4* matte_;
};

}  // namespace

Backdrop BackdropOf(const View& view, const Image& sky) {
  const std::shared_ptr<const Plate>& plate = view.camera.plate;
  const Extent size = view.camera.size;
  if (!plate && sky.pixels) return {sky};
  if (plate && plate->size == size)
    return {{size, PixelFormat::kRgbx32f, {plate, plate->pixels.data()}}, plate->displayed};
  Backdrop backdrop{{}, !plate || plate->displayed, plate != nullptr};
  auto* pixels = backdrop.pixels.Allocate<vec4>(size, PixelFormat::kRgbx32f);
  if (plate) {
    Resample(
        plate->size, size, [&](size_t i) { return Eigen::Array4f(plate->pixels[i].data()); },
        [&](size_t i, const Eigen::Array4f& value) {
          pixels[i] = {value[0], value[1], value[2], 1};
        });
  } else {
    const Eigen::Vector3d& srgb = view.settings.background_srgb;
    std::fill_n(pixels, size.area(),
                vec4(shading::LinearBackground({srgb.x(), srgb.y(), srgb.z()}), 1));
  }
  return backdrop;
}

Overlay Differ(const std::array<Image, kStageCount>& stages) {
  const Extent size = stages[kWhole].size;
  const Difference difference(stages);
  Overlay overlay;
  auto* own = overlay.own.Allocate<vec4>(size, PixelFormat::kRgbx32f);
  auto* clear = overlay.clear.Allocate<vec4>(size, PixelFormat::kRgbx32f);
  ParallelFor(size.height, [&](size_t y) {
    for (int x = 0; x < size.width; ++x)
      std::tie(own[y * size.width + x], clear[y * size.width + x]) =
          difference.At(x, static_cast<int>(y));
  });
  return overlay;
}

Image RadianceOf(const Overlay& overlay, const Backdrop& backdrop, double exposure) {
  const Extent size = overlay.own.size;
  const auto scale = static_cast<float>(!backdrop.lit ? 0 : backdrop.displayed ? 1 / exposure : 1);
  Image light;
  auto* pixels = light.Allocate<vec4>(size, PixelFormat::kRgbx32f);
  ParallelFor(size.height, [&](size_t y) {
    for (size_t i = y * size.width; i < (y + 1) * size.width; ++i) {
      const vec4 behind = overlay.clear.samples<vec4>()[i] * backdrop.pixels.samples<vec4>()[i];
      pixels[i] = vec4(max(vec3(overlay.own.samples<vec4>()[i] + behind * scale), 0.0f), 1);
    }
  });
  return light;
}

}  // namespace farlight::composite
