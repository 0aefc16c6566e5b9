#include "renderer/raster/asset_cache.h"

#include "renderer/gl/context.h"
#include "renderer/shading/lights.h"
#include "renderer/shading/prefiltered.h"

namespace farlight::raster {
namespace {

template <typename VertexType>
MeshBuffers Upload(const LodChain<VertexType>& chain, const Storage& storage) {
  metrics::device_uploads.Add();
  MeshBuffers buffers{gl::MakeBuffer(chain.vertices), gl::MakeBuffer(chain.indices)};
  gl::CheckErrors();
  storage.Release();
  return buffers;
}

gl::Texture Upload(const Texture& source) {
  metrics::device_uploads.Add();
  const bool hdr = source.format == TexelFormat::kRgb9e5;
  const GLenum format = hdr                                    ? GL_RGB9_E5
                        : source.format == TexelFormat::kSrgb8 ? GL_SRGB8_ALPHA8
                                                               : GL_RGBA8;
  int levels = 0;
  for (size_t count = 0; count < source.texels.size();)
    count += MipExtent(source.size, levels++).area();
  gl::Texture texture = gl::MakeTexture(GL_TEXTURE_2D, source.size, format, levels);
  const uint32_t* texels = source.texels.data();
  for (int level = 0; level < levels; ++level) {
    const Extent size = MipExtent(source.size, level);
    glTextureSubImage2D(texture.name(), level, 0, 0, size.width, size.height,
                        hdr ? GL_RGB : GL_RGBA,
                        hdr ? GL_UNSIGNED_INT_5_9_9_9_REV : GL_UNSIGNED_BYTE, texels);
    texels += size.area();
  }
  source.storage->Release();
  return texture;
}

GLint WrapCode(Wrap wrap) {
  return wrap == Wrap::kRepeat  ? GL_REPEAT
         : wrap == Wrap::kClamp ? GL_CLAMP_TO_EDGE
                                : GL_MIRRORED_REPEAT;
}

}  // namespace

const MeshBuffers& AssetCache::Shaded(const std::shared_ptr<const Mesh>& mesh) {
  return shaded_.Get(mesh,
                     [](const Mesh& source) { return Upload(source.shaded, *source.storage); });
}

const MeshBuffers& AssetCache::Welded(const std::shared_ptr<const Mesh>& mesh) {
  return welded_.Get(mesh,
                     [](const Mesh& source) { return Upload(source.welded, *source.storage); });
}

GLuint AssetCache::TextureOf(const std::shared_ptr<const Texture>& texture) {
  return textures_.Get(texture, [](const Texture& source) { return Upload(source); }).name();
}

GLuint AssetCache::Paired(const std::shared_ptr<const Texture>& normal, const Texture& finish) {
  gl::Texture& texture = pairs_.Get(
      normal, [](const Texture&) { return std::map<uint64_t, gl::Texture>(); })[finish.key];
  if (texture.name() == 0) {
    std::vector<uint32_t> texels(normal->texels.size());
    for (size_t i = 0; i < texels.size(); ++i) {
      texels[i] = (normal->texels[i] & 0xffff) | (finish.texels[i] << 8 & 0xffff0000);
    }
    finish.storage->Release();
    texture = Upload({0, normal->size, TexelFormat::kLinear8, texels, normal->storage});
  }
  return texture.name();
}

GLuint AssetCache::Prefiltered(const std::shared_ptr<const EnvironmentMap>& map) {
  const auto upload = [](const EnvironmentMap& source) {
    const Extent size{static_cast<int>(shading::kPrefilteredWidth),
                      static_cast<int>(shading::kPrefilteredHeight)};
    gl::Texture texture = gl::MakeTexture(GL_TEXTURE_RECTANGLE, size, GL_RGBA32F);
    glTextureSubImage2D(texture.name(), 0, 0, 0, size.width, size.height, GL_RGBA, GL_FLOAT,
                        source.prefiltered.data());
    source.storage->Release();
    return texture;
  };
  return prefiltered_.Get(map, upload).name();
}

const gl::Target& AssetCache::Profiles(
    const std::vector<std::shared_ptr<const Profile>>& profiles) {
  auto& [held, array] = profiles_.Get(profiles.front(), [](const Profile&) {
    return std::pair<std::vector<std::weak_ptr<const Profile>>, std::optional<gl::Target>>();
  });
  if (array && std::ranges::equal(held, profiles, {}, &std::weak_ptr<const Profile>::lock))
    return *array;
  array.emplace(Extent{shading::kProfileColumns, shading::kProfileRows}, GL_R32F,
                static_cast<int>(profiles.size()));
  auto* shares = static_cast<float*>(array->ToFill());
  for (const auto& profile : profiles) shares = std::ranges::copy(profile->shares, shares).out;
  held.assign(profiles.begin(), profiles.end());
  return *array;
}

GLuint AssetCache::SamplerOf(Sampling sampling, bool between_levels) {
  gl::Sampler& sampler = samplers_[{sampling, between_levels}];
  if (sampler.name() == 0) {
    sampler = gl::Create<gl::Sampler>(glCreateSamplers);
    glSamplerParameteri(sampler.name(), GL_TEXTURE_WRAP_S, WrapCode(sampling.wrap_u));
    glSamplerParameteri(sampler.name(), GL_TEXTURE_WRAP_T, WrapCode(sampling.wrap_v));
    glSamplerParameteri(sampler.name(), GL_TEXTURE_MAG_FILTER,
                        sampling.nearest ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(sampler.name(), GL_TEXTURE_MIN_FILTER,
                        between_levels ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_NEAREST);
    // Mip levels are chosen by the longer side of a pixel's footprint, which blurs the shorter.
    glSamplerParameterf(sampler.name(), GL_TEXTURE_LOD_BIAS, between_levels ? -0.6f : -0.5f);
  }
  return sampler.name();
}

void AssetCache::Sweep() {
  shaded_.Sweep();
  welded_.Sweep();
  textures_.Sweep();
  pairs_.Sweep();
  prefiltered_.Sweep();
  profiles_.Sweep();
}

}  // namespace farlight::raster
