// Walks through a LightTree.
#pragma once

#include "renderer/trace/light_tree.h"
#include "renderer/trace/wide/records.h"
#include "renderer/trace/wide/shading.h"

namespace FARLIGHT_WIDE {

/// Points that gather light. A normal is zero if its point does so from both sides.
struct Receivers {
  vec3 position;
  vec3 normal;
};

/// Each cosine is the greatest that any point of the node's ball could have.
inline Float Importance(const LightNodeOf<Many>& node, const Receivers& at) {
  const vec3 offset = node.centre - at.position;
  const Float distance = sqrt(max(dot(offset, offset), 1e-18f));
  const vec3 toward = offset / distance;
  const Float ball_sine = min(node.radius / distance, 1);
  const Float ball_cosine = SafeRoot(1 - ball_sine * ball_sine);
  // The cosine of an angle less another, or 1 if that would be negative.
  const auto less = [](Float cosine, Float by_cosine, Float by_sine) {
    return Select(cosine >= by_cosine, 1,
                  cosine * by_cosine + SafeRoot(1 - cosine * cosine) * by_sine);
  };
  const Float aim =
      less(less(-dot(node.axis, toward), node.cosine, node.sine), ball_cosine, ball_sine);
  const Float slant = Select(dot(at.normal, at.normal) > 0,
                             max(less(dot(at.normal, toward), ball_cosine, ball_sine), 0), 1);
  return node.intensity * DistanceFalloff(node.attenuation, max(distance, node.radius)) *
         Select(distance <= node.radius, 1,
                slant * max(aim - node.least_cosine, 0) / (1 - node.least_cosine));
}

struct LightChoice {
  Int emitter;
  Float chance;  ///< 0 if none can light the receiver.
};

/// `turn(chance of the first child)` says where to take the second. @pre The tree has nodes.
template <typename Turn>
LightChoice Descend(const LightTree& tree, const Receivers& at, Mask wanted, const Turn& turn) {
  Int child = tree.nodes[0].child - Int{};
  Float chance = Select(wanted, 1, 0);
  for (Mask inner = wanted & (child >= 0); Any(inner); inner &= (child >= 0) & (chance > 0)) {
    // Other lanes copy one that goes on, so that they do not spoil a load that all share.
    const Int index = inner != 0 ? child : child[std::countr_zero(Bits(inner))];
    const auto first = LoadRecords(tree.nodes.data(), index);
    const auto second = LoadRecords(tree.nodes.data() + 1, index);
    const Float weight = Importance(first, at);
    const Float total = weight + Importance(second, at);
    const Float share = weight / total;
    const Mask turns = turn(share);
    chance = Select(inner, Select(total > 0, chance * Select(turns, 1 - share, share), 0), chance);
    child = inner != 0 ? (turns != 0 ? second.child : first.child) : child;
  }
  return {child < 0 ? ~child : 0, chance};
}

inline LightChoice PickLight(const LightTree& tree, const Receivers& at, Mask wanted, Float u) {
  return Descend(tree, at, wanted, [&](Float share) {
    const Mask turns = u >= share;
    u = min(Select(turns, u - share, u) / Select(turns, 1 - share, share), kAlmostOne);
    return turns;
  });
}

/// With which PickLight picks an emitter. @pre Every lane's index is valid.
inline Float ChanceOfLight(const LightTree& tree, const Receivers& at, Mask wanted, Int emitter) {
  if (tree.nodes.empty()) return 0;
  Int trail{};
  ForEach(wanted, [&](int lane) { trail[lane] = tree.trails[emitter[lane]]; });
  return Descend(tree, at, wanted & (trail != kNone),
                 [&](Float /*share*/) { return (std::exchange(trail, trail >> 1) & 1) != 0; })
      .chance;
}

/// Calls `visit(emitter, mask)` for each light that some of the rays may meet.
template <typename Visit>
void ForLightsAlong(const LightTree& tree, const vec3& from, const vec3& direction, Mask wanted,
                    const Visit& visit, int index = 0) {
  if (tree.nodes.empty() || tree.nodes[index].met == 0) return;
  const LightNode& node = tree.nodes[index];
  const vec3 offset = vec3(node.centre) - from;
  const vec3 miss = offset - direction * max(dot(offset, direction), 0);
  wanted &= dot(miss, miss) <= node.radius * node.radius;
  if (!Any(wanted)) return;
  if (node.child < 0) return visit(~node.child, wanted);
  ForLightsAlong(tree, from, direction, wanted, visit, node.child);
  ForLightsAlong(tree, from, direction, wanted, visit, node.child + 1);
}

}  // namespace FARLIGHT_WIDE
