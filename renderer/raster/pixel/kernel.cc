// The shaders of this folder, as members of a class that stands for one block of pixels.
#include "renderer/raster/pixel/reads.h"
#include "renderer/wide/flush_denormals.h"

#undef SHADING_BEGIN
#define SHADING_BEGIN namespace FARLIGHT_WIDE {
#define float Float  // NOLINT(clang-diagnostic-keyword-macro)
#include "renderer/shading/display.h"
#include "renderer/shading/layers.h"
#include "renderer/shading/lights.h"
#include "renderer/shading/prefiltered.h"
#undef float

namespace FARLIGHT_WIDE {
namespace {

using raster::Kind, raster::PixelJob;

class Block : public raster::Switches {
 public:
  explicit Block(const PixelJob& whole) : Switches(whole.switches), job(whole) {}

  // Returns the centres of its pixels.
  vec2 MoveTo(Rect rect) {
    rect_ = rect;
    return vec2(ToFloat(kLaneNumbers % 4 + rect.x), ToFloat(kLaneNumbers / 4 + rect.y)) + 0.5f;
  }

 protected:
  // As Fetch, but faster, for the block's own pixels.
  template <typename Texel>
  Texel Beside(const RectSampler<Texel>& image, vec2 pixel, int right, int down) const {
    const int width = image.size.width;
    const int x = rect_.x + right;
    const int y = rect_.y + down;
    if (x < 0 || y < 0 || x + 4 > width || y + kBlockRows > image.size.height) [[unlikely]]
      return Fetch(image, pixel + vec2(right, down));
    const float* first = Numbers(image) + 4 * (size_t{1} * y * width + x);
    for (int row = 0; row < kBlockRows && right == 0 && down == 0; ++row)
      __builtin_prefetch(first + 4 * (row * width + 16));
    return std::bit_cast<Texel>(
        LoadFours([&](int lane) { return first + 4 * (lane / 4 * width + lane % 4); }));
  }

  vec4 Written() { return Beside(sampler2DRect{{job.texels, job.size}}, MoveTo(rect_), 0, 0); }

  template <typename Texel>
  void Write(const Texel& texel) const {
    const Quartet columns = Transposed(std::bit_cast<Quartet>(texel));
    Store<16>(job.texels,
              [&](int x, int y) { return reinterpret_cast<const char*>(&columns[x]) + 16 * y; });
  }

  void WriteColor(const vec3& color) const {
    const auto level = [](Float x) { return std::bit_cast<Words>(ToIndex(255 * x + 0.5f, 255)); };
    const Words words = level(color.x) | level(color.y) << 8 | level(color.z) << 16 | 0xff000000;
    Store<4>(job.colors,
             [&](int x, int y) { return reinterpret_cast<const char*>(&words) + 4 * (4 * y + x); });
  }

  // A bit for each light that may reach the block.
  std::array<uint64_t, 2> Lights() const {
    if (LISTED == 0) return {(uint64_t{1} << job.lights.size()) - 1, 0};
    const raster::Texels& lists = job.inputs[UNIT_TILE_LIGHTS];
    const int tile = rect_.y / TILE_SIDE * lists.size.width + rect_.x / TILE_SIDE;
    return LoadLanes<std::array<uint64_t, 2>>(Numbers(lists) + 4 * tile);
  }

  const PixelJob& job;

 private:
  template <int kBytes, typename Source>
  void Store(void* image, const Source& source) const {
    char* first =
        static_cast<char*>(image) + kBytes * (size_t{1} * rect_.y * job.size.width + rect_.x);
    const auto store = [&](int x, int y) {
      std::memcpy(first + kBytes * (y * job.size.width + x), source(x, y), kBytes);
    };
    if (rect_.width == 4 && rect_.height == kBlockRows) [[likely]] {
#pragma GCC unroll 16
      for (int lane = 0; lane < kLanes; ++lane) store(lane % 4, lane / 4);
    } else {
      for (int i = 0; i < rect_.width * rect_.height; ++i) store(i % rect_.width, i / rect_.width);
    }
  }

  Rect rect_;
};

#define LIGHT_COUNT light_table.size.height
#define LISTED_KIND job.lights[0]
#define DETAIL(i, k) Detail(light_table, i, k)
#define ALL_LIGHTS(ADD, pixel)                                                      \
  for (auto [bits, more] = Lights(); (bits | more) != 0;) {                         \
    const int i = bits != 0 ? std::countr_zero(bits) : 64 + std::countr_zero(more); \
    bits != 0 ? bits &= bits - 1 : more &= more - 1;                                \
    ADD(i, job.lights[LISTED != 0 ? 0 : i])                                         \
  }

struct Shaders : Block {
  using Block::Block;
#define float Float  // NOLINT(clang-diagnostic-keyword-macro)
#include "renderer/raster/pixel/shaders.glsl"
#undef float
};

template <void (Shaders::*kShader)(vec2)>
[[gnu::noinline, gnu::flatten]] void Run(const PixelJob& job, Rect part) {
  Shaders shaders(job);
  for (int y = 0; y < part.height; y += kBlockRows) {
    for (int x = 0; x < part.width; x += 4) {
      (shaders.*kShader)(shaders.MoveTo({part.x + x, part.y + y, std::min(4, part.width - x),
                                         std::min(kBlockRows, part.height - y)}));
    }
  }
}

}  // namespace

void ShadePixels(const PixelJob& job, Rect part) {
#define AS_RUN(name) Run<&Shaders::name>,
  constexpr std::array kRuns{PIXEL_SHADERS(AS_RUN)};
  const FlushDenormals flush;
  kRuns.at(static_cast<size_t>(job.shader))(job, part);
}

}  // namespace FARLIGHT_WIDE
