#pragma once

#include <span>
#include <vector>

#include "renderer/trace/emitter.h"

namespace farlight::trace {

/// Bounds on some emitters.
template <typename T>
struct alignas(64) LightNodeOf {
  typename T::Triple centre;
  typename T::Real radius;
  /// They face along `axis`, give or take an angle with this cosine and sine, and shine as far
  /// as `least_cosine` from the way that they face.
  typename T::Triple axis;
  typename T::Real cosine;
  typename T::Real sine;
  typename T::Real least_cosine;
  typename T::Real intensity;
  typename T::Triple attenuation;
  typename T::Whole child;  ///< The first of two; or for a leaf, ~ its emitter.
  typename T::Whole met;    ///< Whether rays can meet any of them, apart from surfaces.
};

using LightNode = LightNodeOf<One>;

/// For picking an emitter by its power, distance and aim, in a time that grows with the logarithm
/// of their number (Conty Estevez and Kulla 2018).
struct LightTree {
  LightTree() = default;
  explicit LightTree(std::vector<Emitter> all);

  std::vector<Emitter> emitters;
  std::vector<LightNode> nodes;  ///< The root is first. Empty if none of them shines.
  /// For each emitter, the turns from the root to it, lowest bit first; or kNone if it is dark.
  std::vector<int32_t> trails;

 private:
  void Build(std::span<LightNode> leaves, size_t index, int32_t trail, int depth);
};

}  // namespace farlight::trace
