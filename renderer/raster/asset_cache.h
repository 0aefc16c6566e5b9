#pragma once

#include <map>
#include <memory>
#include <optional>
#include <unordered_map>

#include "renderer/gl/target.h"
#include "renderer/scene/light.h"
#include "renderer/scene/material.h"

namespace farlight::raster {

/// Things derived from immutable, shared sources, each kept for as long as its source exists.
template <typename Source, typename Derived>
class DerivedCache {
 public:
  template <typename Derive>
  Derived& Get(const std::shared_ptr<const Source>& source, const Derive& derive) {
    auto found = entries_.find(source.get());
    if (found == entries_.end() || found->second.source.expired()) {
      found = entries_.insert_or_assign(source.get(), Entry{source, derive(*source)}).first;
    }
    return found->second.derived;
  }

  void Sweep() {
    std::erase_if(entries_, [](const auto& entry) { return entry.second.source.expired(); });
  }
  bool empty() const { return entries_.empty(); }

 private:
  struct Entry {
    std::weak_ptr<const Source> source;
    Derived derived;
  };
  std::unordered_map<const Source*, Entry> entries_;
};

struct MeshBuffers {
  gl::Buffer vertices;
  gl::Buffer indices;
};

/// The device's copies of assets, made when they are first drawn and shared by all scenes.
class AssetCache {
 public:
  const MeshBuffers& Shaded(const std::shared_ptr<const Mesh>& mesh);
  const MeshBuffers& Welded(const std::shared_ptr<const Mesh>& mesh);
  GLuint TextureOf(const std::shared_ptr<const Texture>& texture);
  /// The normal's x and y, roughness and metallic in one texture. @pre They are of one size.
  GLuint Paired(const std::shared_ptr<const Texture>& normal, const Texture& finish);
  GLuint Prefiltered(const std::shared_ptr<const EnvironmentMap>& map);
  /// An array with a layer for each. @pre There is one.
  const gl::Target& Profiles(const std::vector<std::shared_ptr<const Profile>>& profiles);
  /// `between_levels` blends two mip levels, at twice the cost of reading the nearest.
  GLuint SamplerOf(Sampling sampling, bool between_levels);

  /// Frees the copies of assets that no longer exist.
  void Sweep();

 private:
  DerivedCache<Mesh, MeshBuffers> shaded_;
  DerivedCache<Mesh, MeshBuffers> welded_;
  DerivedCache<Texture, gl::Texture> textures_;
  DerivedCache<Texture, std::map<uint64_t, gl::Texture>> pairs_;  // By the key of the finish.
  DerivedCache<EnvironmentMap, gl::Texture> prefiltered_;
  // Those of the last call, by the first of them.
  DerivedCache<Profile,
               std::pair<std::vector<std::weak_ptr<const Profile>>, std::optional<gl::Target>>>
      profiles_;
  std::map<std::pair<Sampling, bool>, gl::Sampler> samplers_;
};

}  // namespace farlight::raster
