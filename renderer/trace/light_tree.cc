#include "renderer/trace/light_tree.h"

#include <algorithm>

namespace farlight::trace {
namespace {

// A sun stands this far away, and does not fall off.
constexpr float kSunDistance = 1e14f;

}  // namespace

struct LightTree::Bounds {
  static Bounds Of(const Emitter& e, uint32_t index) {
    Bounds bounds{e.centre(), e.Reach() * 1.001f, e.axis, kPi, 0, Luminance(e.color), e.attenuation, index};
    bounds.sized = e.surface == Emitter::kNoSurface && e.casts_shadows && (e.flat() || e.radius > 0);
    if (e.shape == Emitter::kSun) {
      bounds.centre = -e.axis * kSunDistance;
      bounds.radius = (bounds.radius + 1e-6f) * kSunDistance;
      bounds.attenuation = {1, 0, 0};
    } else if (e.flat()) {
      bounds.spread = e.two_sided ? kPi : 0;
      bounds.intensity *= e.area;
    } else if (e.shape == Emitter::kMesh) {
      bounds.intensity *= e.area / 4;
    } else if (e.cone_rad < kPi) {
      bounds.spread = std::min(e.cone_rad * 1.01f + 1e-3f, kPi);
      bounds.least_cosine = 0.9999f;
    }
    return bounds;
  }

  static Bounds Around(std::span<const Bounds> leaves) {
    if (leaves.size() == 1) return leaves[0];
    vec3 low(INFINITY);
    vec3 high(-INFINITY);
    Bounds all{.least_cosine = 1};
    for (const Bounds& leaf : leaves) {
      low = min(low, leaf.centre - leaf.radius);
      high = max(high, leaf.centre + leaf.radius);
      all.axis += leaf.axis;
      all.least_cosine = std::min(all.least_cosine, leaf.least_cosine);
      all.intensity += leaf.intensity;
      all.attenuation += leaf.attenuation * leaf.intensity;
      all.sized |= leaf.sized;
    }
    all.centre = (low + high) / 2.0f;
    all.axis = dot(all.axis, all.axis) > 1e-6f ? normalize(all.axis) : vec3(0, 0, 1);
    all.attenuation /= all.intensity;
    for (const Bounds& leaf : leaves) {
      all.radius = std::max(all.radius, (distance(all.centre, leaf.centre) + leaf.radius) * 1.001f);
      const float turn = std::acos(std::clamp(dot(all.axis, leaf.axis), -1.0f, 1.0f));
      all.spread = std::clamp(turn + leaf.spread + 1e-3f, all.spread, kPi);
    }
    return all;
  }

  // Halves them: by how they fall off if that differs, else across their longest side.
  static std::array<std::span<Bounds>, 2> Split(std::span<Bounds> leaves) {
    const auto physical = [](const Bounds& leaf) { return leaf.attenuation.z > 0; };
    size_t count = std::stable_partition(leaves.begin(), leaves.end(), physical) - leaves.begin();
    if (count == 0 || count == leaves.size()) {
      vec3 low(INFINITY);
      vec3 high(-INFINITY);
      for (const Bounds& leaf : leaves) {
        low = min(low, leaf.centre);
        high = max(high, leaf.centre);
      }
      const vec3 size = high - low;
      const int axis = size.x == MaxOf(size) ? 0 : size.y == MaxOf(size) ? 1 : 2;
      count = leaves.size() / 2;
      std::nth_element(leaves.begin(), leaves.begin() + static_cast<ptrdiff_t>(count), leaves.end(),
                       [&](const Bounds& a, const Bounds& b) { return a.centre[axis] < b.centre[axis]; });
    }
    return {leaves.first(count), leaves.subspan(count)};
  }

  vec3 centre{};
  float radius = 0;
  vec3 axis{};
  float spread = 0;
  float least_cosine = 0;
  float intensity = 0;
  vec3 attenuation{};
  uint32_t emitter = 0;
  bool sized = false;
};

LightTree::LightTree(std::vector<Emitter> emitters) : emitters_(std::move(emitters)), slots_(emitters_.size()) {
  std::vector<Bounds> leaves;
  for (uint32_t i = 0; i < emitters_.size(); ++i) {
    const Bounds leaf = Bounds::Of(emitters_[i], i);
    if (!(leaf.intensity > 0)) continue;
    leaves.push_back(leaf);
    has_sized_ |= leaf.sized;
  }
  alone_ = leaves.size() == 1;
  if (!leaves.empty()) Build(leaves, {});
}

uint32_t LightTree::Build(std::span<Bounds> leaves, Slot parent) {
  std::vector<std::span<Bounds>> parts{leaves};
  while (parts.size() < std::min<size_t>(leaves.size(), 4)) {
    auto& largest = *std::max_element(parts.begin(), parts.end(), [](const auto& a, const auto& b) { return a.size() < b.size(); });
    const auto [first, second] = Bounds::Split(largest);
    largest = first;
    parts.push_back(second);
  }
  parts.resize(4);
  const auto index = static_cast<uint32_t>(nodes_.size());
  nodes_.emplace_back();
  Node node{.parent = parent};
  for (int i = 0; i < 4; ++i) {
    const Bounds bounds = parts[i].empty() ? Bounds{.attenuation = vec3(1)} : Bounds::Around(parts[i]);
    for (int axis = 0; axis < 3; ++axis) {
      node.centre[axis][i] = bounds.centre[axis];
      node.axis[axis][i] = bounds.axis[axis];
      node.attenuation[axis][i] = bounds.attenuation[axis];
    }
    node.radius[i] = bounds.radius;
    node.cosine[i] = std::cos(bounds.spread);
    node.sine[i] = std::sin(bounds.spread);
    node.least_cosine[i] = bounds.least_cosine;
    node.intensity[i] = bounds.intensity;
    node.sized[i] = bounds.sized;
    node.leaf[i] = parts[i].size() <= 1;
    node.child[i] = node.leaf[i] ? bounds.emitter : Build(parts[i], {index, i});
    if (parts[i].size() == 1) slots_[bounds.emitter] = {index, i};
  }
  nodes_[index] = node;
  return index;
}

// Each cosine is the greatest that any point of a child's ball could have.
LightTree::Lanes LightTree::Weigh(const Node& node, const Receiver& receiver) {
  const auto& [p, n] = receiver;
  const Lanes x = node.centre[0] - p.x;
  const Lanes y = node.centre[1] - p.y;
  const Lanes z = node.centre[2] - p.z;
  const auto root = [](const Lanes& square) -> Lanes { return square.max(1e-18f).sqrt(); };
  const Lanes distance = root(x * x + y * y + z * z);
  const Lanes inverse = distance.inverse();
  const Lanes ball_sine = (node.radius * inverse).min(1);
  // From inside the ball, it fills the sphere.
  const Lanes ball_cosine = root(1 - ball_sine.square());
  const Lanes inside = ((node.radius - distance) * 1e30f).max(0).min(1);
  // The cosine of an angle less another, or 1 if that would be negative.
  const auto less = [&](const Lanes& cosine, const Lanes& by_cosine, const Lanes& by_sine) -> Lanes {
    const Lanes nearer = cosine.min(by_cosine);
    return nearer * by_cosine + root(1 - nearer.square()) * by_sine;
  };
  const Lanes facing = -(node.axis[0] * x + node.axis[1] * y + node.axis[2] * z) * inverse;
  const Lanes aim = less(less(facing, node.cosine, node.sine), ball_cosine, ball_sine).max(inside);
  const Lanes far = distance.max(node.radius);
  Lanes weights = node.intensity * (aim - node.least_cosine).max(0) /
                  ((1 - node.least_cosine) * (node.attenuation[0] + far * (node.attenuation[1] + far * node.attenuation[2]) + 1e-12f));
  if (n != vec3(0)) weights *= less((x * n.x + y * n.y + z * n.z) * inverse, ball_cosine, ball_sine).max(inside);
  return weights;
}

LightTree::Choice LightTree::Pick(const Receiver& receiver, float u) const {
  if (alone_) return {nodes_[0].child[0], 1};
  float chance = 1;
  for (const Node* node = nodes_.data();;) {
    const Lanes weights = Weigh(*node, receiver);
    const std::array<float, 5> ends{0, weights[0], weights[0] + weights[1], weights[0] + weights[1] + weights[2],
                                    weights[0] + weights[1] + weights[2] + weights[3]};
    u *= ends[4];
    const int lane = (u >= ends[1] ? 1 : 0) + (u >= ends[2] ? 1 : 0) + (u >= ends[3] ? 1 : 0);
    if (!(weights[lane] > 0)) return {};
    u = std::min((u - ends[lane]) / weights[lane], kAlmostOne);
    chance *= weights[lane] / ends[4];
    if (node->leaf[lane]) return {node->child[lane], chance};
    node = &nodes_[node->child[lane]];
  }
}

float LightTree::Chance(const Receiver& receiver, uint32_t emitter) const {
  if (slots_[emitter].node == Slot::kNone) return 0;
  float chance = 1;
  for (Slot slot = slots_[emitter]; slot.node != Slot::kNone && !alone_; slot = nodes_[slot.node].parent) {
    const Lanes weights = Weigh(nodes_[slot.node], receiver);
    if (!(weights[slot.lane] > 0)) return 0;
    chance *= weights[slot.lane] / weights.sum();
  }
  return chance;
}

}  // namespace farlight::trace
