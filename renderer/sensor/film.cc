#include "renderer/sensor/film.h"

#include <numeric>
#include <span>

#include "renderer/core/parallel.h"
#include "renderer/sensor/noise.h"
#include "renderer/shading/display.h"

namespace farlight::sensor {
namespace {

using shading::vec3, shading::vec4;

constexpr double kMiddleGrey = 0.18;
// Black would pull a geometric mean to zero, so no pixel counts as darker than this share of the
// plain mean.
constexpr double kDarkest = 1.0 / 256;

std::span<const vec4> RowOf(const Image& light, size_t y) {
  return {light.samples<vec4>() + y * light.size.width, static_cast<size_t>(light.size.width)};
}

// Of a function of luminance, weighted by coverage. NaN if nothing is covered.
template <typename Function>
double MeanOf(const Image& light, const Function& function) {
  std::vector<glm::dvec2> rows(light.size.height, glm::dvec2(0));
  ParallelFor(rows.size(), [&](size_t y) {
    glm::dvec2 sum(0);
    for (const vec4& pixel : RowOf(light, y)) {
      if (pixel.w > 0)
        sum += glm::dvec2(function(shading::Luminance(pixel) / pixel.w) * pixel.w, pixel.w);
    }
    rows[y] = sum;
  });
  const glm::dvec2 total = std::accumulate(rows.begin(), rows.end(), glm::dvec2(0));
  return total.x / total.y;
}

template <vec3 (*kToneMap)(vec3)>
void DevelopRow(std::span<const vec4> row, vec3 exposure, vec3 background, glm::u8vec4* pixels) {
  for (const vec4& light : row) {
    const vec3 srgb =
        shading::OverBackground(kToneMap(shading::Exposed(light, exposure)), light.w, background);
    *pixels++ = glm::u8vec4(srgb * 255.0f + 0.5f, 255);
  }
}

}  // namespace

double Meter(const Image& light) {
  const auto floor = static_cast<float>(kDarkest * MeanOf(light, [](float x) { return x; }));
  if (!(floor > 1e-30f && floor < 1e30f)) return 1;
  return kMiddleGrey /
         std::exp(MeanOf(light, [&](float x) { return std::log(std::max(x, floor)); }));
}

Image WithNoise(const Image& light, const View& view, double exposure) {
  Image noisy;
  auto* pixels = noisy.Allocate<vec4>(light.size, light.format);
  ParallelFor(light.size.height, [&](size_t y) {
    size_t i = y * light.size.width;
    for (vec4 pixel : RowOf(light, y)) {
      if (pixel.w > 0) {
        const vec3 exposed = shading::Exposed(pixel, vec3(static_cast<float>(exposure)));
        pixel = vec4(NoisyLight(exposed, view.camera.noise, view.noise_key, i) *
                         static_cast<float>(pixel.w / exposure),
                     pixel.w);
      }
      pixels[i++] = pixel;
    }
  });
  return noisy;
}

Image Develop(const Image& light, const Settings& settings, double exposure) {
  // By ToneMap.
  constexpr std::array kRows{DevelopRow<shading::ToneMapNeutral>,
                             DevelopRow<shading::ToneMapFilmic>, DevelopRow<shading::ToneMapAces>,
                             DevelopRow<shading::ToneMapNone>, DevelopRow<shading::ToneMapDirect>};
  const Eigen::Vector3d& srgb = settings.background_srgb;
  const vec3 background = shading::LinearBackground(vec3(srgb.x(), srgb.y(), srgb.z()));
  Image color;
  auto* pixels = color.Allocate<glm::u8vec4>(light.size, PixelFormat::kRgbx8);
  ParallelFor(light.size.height, [&](size_t y) {
    kRows.at(static_cast<size_t>(settings.tone_map))(
        RowOf(light, y), settings.white_gains * static_cast<float>(exposure), background,
        pixels + y * light.size.width);
  });
  return color;
}

Image DevelopOverlay(const composite::Overlay& overlay, const Image& behind,
                     const Settings& settings, double exposure) {
  constexpr std::array kToneMaps{shading::ToneMapNeutral, shading::ToneMapFilmic,
                                 shading::ToneMapAces, shading::ToneMapNone,
                                 shading::ToneMapDirect};
  const auto tone_map = kToneMaps.at(static_cast<size_t>(settings.tone_map));
  const vec3 gains = settings.white_gains * static_cast<float>(exposure);
  const Extent size = overlay.own.size;
  Image color;
  auto* pixels =
      color.Allocate<glm::u8vec4>(size, behind.pixels ? PixelFormat::kRgbx8 : PixelFormat::kRgba8);
  ParallelFor(size.height, [&](size_t y) {
    for (size_t i = y * size.width; i < (y + 1) * size.width; ++i) {
      const vec4 own = overlay.own.samples<vec4>()[i];
      const vec3 clear = overlay.clear.samples<vec4>()[i];
      // Light that is added to a catcher, or taken from it, gets no tone map, as the plate has
      // none.
      vec3 shown =
          own.w > 0 ? tone_map(shading::Exposed(own, gains)) * own.w + min(vec3(own), 0.0f) * gains
                    : vec3(own) * gains;
      float alpha = 1;
      if (behind.pixels) {
        shown += clear * vec3(behind.samples<vec4>()[i]);
      } else {
        alpha = std::clamp(std::max({1 - shading::Luminance(clear), shown.x, shown.y, shown.z}),
                           0.0f, 1.0f);
        shown /= std::max(alpha, 1e-6f);
      }
      pixels[i] = glm::u8vec4(
          vec4(shading::SrgbFromLinear(clamp(shown, 0.0f, 1.0f)), alpha) * 255.0f + 0.5f);
    }
  });
  return color;
}

Image FalseColor(const Image& light) {
  // From 0.001 to 100,000 cd/m^2.
  constexpr std::array<vec3, 9> kDecades{{{0, 0, 0},
                                          {96, 0, 160},
                                          {0, 64, 255},
                                          {0, 200, 200},
                                          {0, 200, 0},
                                          {255, 255, 0},
                                          {255, 128, 0},
                                          {255, 0, 0},
                                          {255, 255, 255}}};
  Image color;
  auto* pixels = color.Allocate<glm::u8vec4>(light.size, PixelFormat::kRgbx8);
  ParallelFor(light.size.height, [&](size_t y) {
    glm::u8vec4* pixel = pixels + y * light.size.width;
    for (const vec4& sum : RowOf(light, y)) {
      const float at =
          std::clamp(std::log10(std::max(1e-9f, shading::Luminance(sum))) + 3, 0.0f, 8.0f);
      const size_t below = std::min<size_t>(static_cast<size_t>(at), 7);
      *pixel++ = glm::u8vec4(
          mix(kDecades[below], kDecades[below + 1], at - static_cast<float>(below)) + 0.5f, 255);
    }
  });
  return color;
}

}  // namespace farlight::sensor
