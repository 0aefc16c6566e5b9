#include "renderer/rays/texture_reader.h"

#include "renderer/scene/texels.h"
#include "renderer/shading/directions.h"

namespace farlight::rays {
namespace {

using shading::vec2, shading::vec4;

const Srgb8 kSrgb;

int Wrapped(int64_t index, int size, Wrap wrap) {
  if (index >= 0 && index < size) return static_cast<int>(index);
  if (wrap == Wrap::kClamp) return index < 0 ? 0 : size - 1;
  const int period = wrap == Wrap::kMirror ? 2 * size : size;
  const auto rest = static_cast<int>(index % period);
  const int at = rest < 0 ? rest + period : rest;
  return at < size ? at : period - 1 - at;
}

Eigen::Array4f Decode(TexelFormat format, uint32_t texel) {
  if (format == TexelFormat::kSrgb8) return kSrgb.Load(texel);
  return format == TexelFormat::kLinear8 ? Linear8::Load(texel) : Rgb9e5::Load(texel);
}

vec4 ToVec4(const Eigen::Array4f& v) { return {v[0], v[1], v[2], v[3]}; }

int64_t Floor(float x) {
  const auto whole = static_cast<int64_t>(std::clamp(x, -1e15f, 1e15f));
  return whole - (static_cast<float>(whole) > x ? 1 : 0);
}

}  // namespace

[[gnu::flatten]] vec4 PickTexel(const TextureUse& use, vec2 uv, vec2 random) {
  const Texture& texture = *use.texture;
  const auto [width, height] = texture.size;
  const vec2 at = uv * vec2(width, height) + (use.sampling.nearest ? vec2(0) : random - 0.5f);
  const size_t row = Wrapped(Floor(at.y), height, use.sampling.wrap_v);
  return ToVec4(
      Decode(texture.format,
             texture.texels[row * width + Wrapped(Floor(at.x), width, use.sampling.wrap_u)]));
}

[[gnu::flatten]] vec4 ReadTexture(const TextureUse& use, vec2 uv, int level) {
  if (use.sampling.nearest && level == 0) return PickTexel(use, uv, {});
  const Texture& texture = *use.texture;
  const uint32_t* texels = texture.texels.data();
  for (int above = 0; above < level; ++above) texels += MipExtent(texture.size, above).area();
  const Extent size = MipExtent(texture.size, level);
  const vec2 at = uv * vec2(size.width, size.height) - 0.5f;
  const int64_t x = Floor(at.x);
  const int64_t y = Floor(at.y);
  const vec2 share = glm::min(at - vec2(x, y), 1.0f);
  const int left = Wrapped(x, size.width, use.sampling.wrap_u);
  const int right = Wrapped(x + 1, size.width, use.sampling.wrap_u);
  const auto along = [&](int64_t index) -> Eigen::Array4f {
    const uint32_t* row =
        texels + ptrdiff_t{size.width} * Wrapped(index, size.height, use.sampling.wrap_v);
    const Eigen::Array4f first = Decode(texture.format, row[left]);
    return first + (Decode(texture.format, row[right]) - first) * share.x;
  };
  const Eigen::Array4f top = along(y);
  return ToVec4(top + (along(y + 1) - top) * share.y);
}

vec4 ReadTextureOver(const TextureUse& use, vec2 uv, float area) {
  const float texels = area * static_cast<float>(use.texture->size.area());
  if (!(texels > 1)) return ReadTexture(use, uv);
  const int last = MipCount(use.texture->size) - 1;
  const float level = std::min(std::log2(texels) / 2, static_cast<float>(last));
  const int below = static_cast<int>(level);
  return glm::mix(ReadTexture(use, uv, below), ReadTexture(use, uv, std::min(below + 1, last)),
                  level - static_cast<float>(below));
}

vec2 ProjectedUv(const Material& material, shading::vec3 point) {
  const auto along = [&](const std::array<float, 4>& row) {
    return dot(std::bit_cast<vec4>(row), vec4(point, 1));
  };
  return shading::Stereographic(
      {along(material.projector[0]), along(material.projector[1]), along(material.projector[2])});
}

}  // namespace farlight::rays
