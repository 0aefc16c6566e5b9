#pragma once

#include <Eigen/Core>
#include <array>
#include <span>
#include <vector>

#include "renderer/trace/emitter.h"

namespace farlight::trace {

/// A point that gathers light. Its normal is zero if it does so from both sides.
struct Receiver {
  vec3 position{};
  vec3 normal{};
};

/// Picks an emitter by its power, distance and aim, in a time that grows with the logarithm of
/// their number (Conty Estevez and Kulla 2018). Each node weighs four children at once.
class LightTree {
 public:
  LightTree() = default;
  explicit LightTree(std::vector<Emitter> emitters);

  bool empty() const { return nodes_.empty(); }
  const Emitter& operator[](uint32_t index) const { return emitters_[index]; }

  struct Choice {
    uint32_t emitter = 0;
    float chance = 0;  ///< 0 if none can light the receiver.
  };
  /// @pre It is not empty.
  Choice Pick(const Receiver& receiver, float u) const;
  float Chance(const Receiver& receiver, uint32_t emitter) const;

  /// Calls `visit(index)` for each light that has a size, casts shadows, and may lie along a ray.
  template <typename Visit>
  void Along(vec3 from, vec3 direction, const Visit& visit, uint32_t index = 0) const {
    if (!has_sized_) return;
    const Node& node = nodes_[index];
    const Lanes x = node.centre[0] - from.x;
    const Lanes y = node.centre[1] - from.y;
    const Lanes z = node.centre[2] - from.z;
    const Lanes t = (x * direction.x + y * direction.y + z * direction.z).max(0);
    const Lanes miss = (x - t * direction.x).square() + (y - t * direction.y).square() +
                       (z - t * direction.z).square() - node.radius.square();
    for (int i = 0; i < 4; ++i) {
      if (miss[i] > 0 || !node.sized[i]) continue;
      if (node.leaf[i]) visit(node.child[i]);
      if (!node.leaf[i]) Along(from, direction, visit, node.child[i]);
    }
  }

 private:
  using Lanes = Eigen::Array4f;
  struct Bounds;

  /// A node and one of its four places.
  struct Slot {
    uint32_t node = kNone;
    int lane = 0;
    static constexpr uint32_t kNone = ~0U;
  };

  struct Node {
    std::array<Lanes, 3> centre;
    Lanes radius;
    // What lies within faces along `axis`, give or take an angle with this cosine and sine...
    std::array<Lanes, 3> axis;
    Lanes cosine;
    Lanes sine;
    Lanes least_cosine;  // ...and shines up to this far from the way that it faces.
    Lanes intensity;
    std::array<Lanes, 3> attenuation;
    std::array<uint32_t, 4> child;
    std::array<bool, 4> leaf;
    std::array<bool, 4> sized;
    Slot parent;
  };

  uint32_t Build(std::span<Bounds> leaves, Slot parent);
  static Lanes Weigh(const Node& node, const Receiver& receiver);

  std::vector<Emitter> emitters_;
  std::vector<Slot> slots_;  // For each emitter.
  std::vector<Node> nodes_;
  bool has_sized_ = false;
  bool alone_ = false;  // There is just one to pick.
};

}  // namespace farlight::trace
