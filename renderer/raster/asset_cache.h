#pragma once

#include <map>
#include <memory>
#include <unordered_map>

#include "renderer/gl/handle.h"
#include "renderer/scene/material.h"

namespace farlight::raster {

/// Things derived from immutable, shared sources, each kept for as long as its source exists.
template <typename Source, typename Derived>
class DerivedCache {
 public:
  template <typename Derive>
  const Derived& Get(const std::shared_ptr<const Source>& source, const Derive& derive) {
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
  GLuint Prefiltered(const std::shared_ptr<const EnvironmentMap>& map);
  GLuint SamplerOf(Sampling sampling);

  /// Frees the copies of assets that no longer exist.
  void Sweep();

 private:
  DerivedCache<Mesh, MeshBuffers> shaded_;
  DerivedCache<Mesh, MeshBuffers> welded_;
  DerivedCache<Texture, gl::Texture> textures_;
  DerivedCache<EnvironmentMap, gl::Texture> prefiltered_;
  std::map<Sampling, gl::Sampler> samplers_;
};

}  // namespace farlight::raster
