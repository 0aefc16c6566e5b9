#include "renderer/import/probe.h"

#include <algorithm>
#include <optional>

#include "renderer/core/error.h"
#include "renderer/core/parallel.h"
#include "renderer/scene/resample.h"
#include "renderer/shading/directions.h"

namespace farlight {
namespace {

using shading::kPi, shading::vec2, shading::vec3;

struct Face {
  vec2 cell;
  vec3 axis;
  vec3 right;
  vec3 down;
};

struct Cube {
  vec2 cells;
  std::array<Face, 6> faces;
};

Cube CubeOf(ProbeLayout layout) {
  const vec3 x(1, 0, 0);
  const vec3 y(0, 1, 0);
  const vec3 z(0, 0, 1);
  // OpenEXR's x, y and z are our y, z and x.
  if (layout == ProbeLayout::kCubeStack) {
    return {{1, 6},
            {{{{0, 0}, y, x, -z},
              {{0, 1}, -y, -x, -z},
              {{0, 2}, z, y, -x},
              {{0, 3}, -z, y, x},
              {{0, 4}, x, -y, -z},
              {{0, 5}, -x, y, -z}}}};
  }
  const bool tall = layout == ProbeLayout::kTallCross;
  return {tall ? vec2(3, 4) : vec2(4, 3),
          {{{{1, 1}, x, -y, -z},
            {{0, 1}, y, x, -z},
            {{2, 1}, -y, -x, -z},
            {{1, 0}, z, -y, x},
            {{1, 2}, -z, -y, -x},
            tall ? Face{{1, 3}, -x, -y, z} : Face{{3, 1}, -x, y, -z}}}};
}

bool IsRound(ProbeLayout layout) {
  return layout == ProbeLayout::kMirrorBall || layout == ProbeLayout::kAngular;
}

std::optional<vec3> DirectionAt(ProbeLayout layout, vec2 place) {
  if (layout == ProbeLayout::kLatLong) return shading::DirectionFromLatLong(place);
  if (IsRound(layout)) {
    const vec2 at = place * 2.0f - 1.0f;
    const float radius = std::max(length(at), 1e-9f);
    // A little past the rim, so that filtering there finds no black.
    if (radius > 1.02f) return std::nullopt;
    const float inside = std::min(radius, 1.0f);
    const float angle =
        layout == ProbeLayout::kAngular ? kPi * inside : kPi - 2 * std::asin(inside);
    return vec3(std::cos(angle), -at / radius * std::sin(angle));
  }
  const Cube cube = CubeOf(layout);
  for (const Face& face : cube.faces) {
    const vec2 at = (place * cube.cells - face.cell) * 2.0f - 1.0f;
    if (std::max(std::abs(at.x), std::abs(at.y)) <= 1)
      return normalize(face.axis + face.right * at.x + face.down * at.y);
  }
  return std::nullopt;
}

vec2 PlaceOf(ProbeLayout layout, Extent size, vec3 d) {
  if (layout == ProbeLayout::kLatLong) return shading::LatLongFromDirection(d);
  if (IsRound(layout)) {
    const vec2 aside(-d.y, -d.z);
    const float angle = std::atan2(length(aside), d.x);
    const float radius = layout == ProbeLayout::kAngular ? angle / kPi : std::cos(angle / 2);
    return 0.5f + (length(aside) > 0 ? normalize(aside) : vec2(1, 0)) * radius / 2.0f;
  }
  const Cube cube = CubeOf(layout);
  const Face& face = *std::ranges::max_element(cube.faces, {},
                                               [&](const Face& each) { return dot(each.axis, d); });
  const vec2 at = 0.5f + vec2(dot(face.right, d), dot(face.down, d)) / (2 * dot(face.axis, d));
  const vec2 margin = 0.5f * cube.cells / vec2(size.width, size.height);
  return (face.cell + clamp(at, margin, 1.0f - margin)) / cube.cells;
}

// Whether the top left corner, a tenth of each side, is all of one colour.
bool HasBlankCorner(const Bitmap& bitmap) {
  for (int y = 0; y < bitmap.size.height / 10; ++y) {
    for (size_t x = 0, i = size_t{1} * y * bitmap.size.width;
         std::cmp_less(x, bitmap.size.width / 10); ++x, ++i) {
      if (bitmap.floats.empty() ? bitmap.pixels[i] != bitmap.pixels[0]
                                : (bitmap.floats[i] != bitmap.floats[0]).any())
        return false;
    }
  }
  return true;
}

}  // namespace

Eigen::Array4f Radiances::At(vec2 place) const {
  return Bilinear<Eigen::Array4f>(size, place.x, place.y, [&](size_t i) { return pixels[i]; });
}

Radiances Radiances::Resized(Extent to) const {
  Radiances resized{to, std::vector<Eigen::Array4f>(to.area())};
  Resample(
      size, to, [&](size_t i) { return pixels[i]; },
      [&](size_t i, const Eigen::Array4f& value) { resized.pixels[i] = value; });
  return resized;
}

Radiances Linearised(Bitmap bitmap) {
  const Srgb8 srgb;
  for (size_t i = 0; i < bitmap.pixels.size(); ++i)
    bitmap.floats.push_back(bitmap.rgbe ? bitmap.LinearAt(i) : srgb.Load(bitmap.pixels[i]));
  return {bitmap.size, std::move(bitmap.floats)};
}

Radiances SkyOf(const EnvironmentMap& map, int widest) {
  std::span<const uint32_t> texels = map.sky->texels;
  Radiances sky{map.sky->size};
  for (; sky.size.width > widest; sky.size = MipExtent(sky.size, 1))
    texels = texels.subspan(sky.size.area());
  for (const uint32_t texel : texels.first(sky.size.area()))
    sky.pixels.emplace_back(Rgb9e5::Load(texel) * map.sky_scale);
  return sky;
}

ProbeLayout Recognise(const Bitmap& bitmap, ProbeLayout given) {
  const auto [width, height] = bitmap.size;
  if (given != ProbeLayout::kAutomatic) return given;
  if (height == 6 * width) return ProbeLayout::kCubeStack;
  if (3 * width == 4 * height && width >= 40 && HasBlankCorner(bitmap)) return ProbeLayout::kCross;
  if (4 * width == 3 * height && width >= 30 && HasBlankCorner(bitmap))
    return ProbeLayout::kTallCross;
  if (width == height && width >= 16)
    Reject("it is square; give its layout: mirror_ball, angular or lat_long");
  return ProbeLayout::kLatLong;
}

Extent ExtentOf(ProbeLayout layout, int width) {
  if (layout == ProbeLayout::kLatLong) return CheckedExtent(width, std::max(width / 2, 1));
  if (IsRound(layout)) return CheckedExtent(width, width);
  const glm::ivec2 cells(CubeOf(layout).cells);
  const int64_t side = std::max(width / cells.x, 1);
  return CheckedExtent(side * cells.x, side * cells.y);
}

int LatLongWidth(ProbeLayout layout, Extent size) {
  if (layout == ProbeLayout::kLatLong) return size.width;
  return std::min(
      IsRound(layout) ? 2 * size.width : 4 * size.width / static_cast<int>(CubeOf(layout).cells.x),
      8192);
}

Eigen::Array4f RadianceToward(const Radiances& probe, ProbeLayout layout, vec3 direction) {
  return probe.At(PlaceOf(layout, probe.size, direction));
}

Radiances DrawProbe(ProbeLayout layout, Extent size, int samples,
                    const std::function<Eigen::Array4f(vec3)>& radiance) {
  Radiances probe{size, std::vector<Eigen::Array4f>(size.area(), Eigen::Array4f::Zero())};
  ParallelFor(size.height, [&](size_t y) {
    for (int x = 0; x < size.width; ++x) {
      Eigen::Array4f& pixel = probe.pixels[y * size.width + x];
      float count = 0;
      for (int i = 0; i < samples * samples; ++i) {
        const vec2 within =
            (vec2(glm::ivec2(i % samples, i / samples)) + 0.5f) / static_cast<float>(samples);
        if (const auto direction =
                DirectionAt(layout, (vec2(x, y) + within) / vec2(size.width, size.height))) {
          pixel += radiance(*direction);
          ++count;
        }
      }
      pixel /= std::max(count, 1.0f);
    }
  });
  return probe;
}

std::pair<vec3, float> CellOf(Extent size, size_t index) {
  const vec2 place = (vec2(glm::ivec2(index % size.width, index / size.width)) + 0.5f) /
                     vec2(size.width, size.height);
  const float band =
      2 * std::sin(place.y * kPi) * std::sin(kPi / 2 / static_cast<float>(size.height));
  return {shading::DirectionFromLatLong(place), band * 2 * kPi / static_cast<float>(size.width)};
}

}  // namespace farlight
