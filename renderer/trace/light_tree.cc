#include "renderer/trace/light_tree.h"

#include <algorithm>

namespace farlight::trace {
namespace {

// A sun stands this far away, and does not fall off.
constexpr float kSunDistance = 1e14f;

void SetSpread(float angle, LightNode& node) {
  node.cosine = std::cos(std::min(angle, kPi));
  node.sine = std::sin(std::min(angle, kPi));
}

LightNode LeafOf(const Emitter& e, int32_t index) {
  const bool met = e.surface == kNone && (e.flags & kCastsShadows) != 0 && e.radius > 0;
  LightNode leaf{e.centre, e.radius * 1.001f,  e.axis,        -1,     0,
                 0,        Luminance(e.color), e.attenuation, ~index, met ? 1 : 0};
  if (e.shape == kSun) {
    leaf.centre = -e.axis * kSunDistance;
    leaf.radius = (leaf.radius + 1e-6f) * kSunDistance;
    leaf.attenuation = {1, 0, 0};
  } else if (e.shape >= kRectangle) {
    SetSpread((e.flags & kTwoSided) != 0 ? kPi : 0, leaf);
    leaf.intensity *= e.area;
  } else if (e.shape == kMesh) {
    leaf.intensity *= e.area / 4;
  } else if (e.cone_edge.x > 0) {
    SetSpread(std::acos(std::max(-e.cone_edge.y / e.cone_edge.x, -1.0f)) + 1e-3f, leaf);
    leaf.least_cosine = 0.9999f;
  }
  return leaf;
}

std::pair<vec3, vec3> BoxOf(std::span<const LightNode> leaves, float padding) {
  std::pair box(vec3(INFINITY), vec3(-INFINITY));
  for (const LightNode& leaf : leaves)
    box = {min(box.first, leaf.centre - padding * leaf.radius),
           max(box.second, leaf.centre + padding * leaf.radius)};
  return box;
}

LightNode Around(std::span<const LightNode> leaves) {
  const auto [low, high] = BoxOf(leaves, 1);
  LightNode all{
      .centre = (low + high) / 2.0f, .axis = vec3(0), .least_cosine = 1, .attenuation = vec3(0)};
  for (const LightNode& leaf : leaves) {
    all.axis += leaf.axis;
    all.least_cosine = std::min(all.least_cosine, leaf.least_cosine);
    all.intensity += leaf.intensity;
    all.attenuation += leaf.attenuation * leaf.intensity;
    all.met |= leaf.met;
  }
  all.axis = dot(all.axis, all.axis) > 1e-6f ? normalize(all.axis) : vec3(0, 0, 1);
  all.attenuation /= all.intensity;
  float spread = 0;
  for (const LightNode& leaf : leaves) {
    all.radius = std::max(all.radius, (distance(all.centre, leaf.centre) + leaf.radius) * 1.001f);
    if (spread < kPi)
      spread = std::max(spread, std::acos(std::clamp(dot(all.axis, leaf.axis), -1.0f, 1.0f)) +
                                    std::acos(leaf.cosine));
  }
  SetSpread(spread + 1e-3f, all);
  return all;
}

// Orders them into two parts, and returns the size of the first: by how they fall off if that
// differs, else across their longest side.
size_t Split(std::span<LightNode> leaves) {
  const auto physical = [](const LightNode& leaf) { return leaf.attenuation.z > 0; };
  const size_t count = std::partition(leaves.begin(), leaves.end(), physical) - leaves.begin();
  if (count > 0 && count < leaves.size()) return count;
  const auto [low, high] = BoxOf(leaves, 0);
  const vec3 size = high - low;
  const int axis = size.x == MaxOf(size) ? 0 : size.y == MaxOf(size) ? 1 : 2;
  std::nth_element(
      leaves.begin(), leaves.begin() + std::ssize(leaves) / 2, leaves.end(),
      [&](const LightNode& a, const LightNode& b) { return a.centre[axis] < b.centre[axis]; });
  return leaves.size() / 2;
}

}  // namespace

LightTree::LightTree(std::vector<Emitter> all)
    : emitters(std::move(all)), trails(emitters.size(), kNone) {
  std::vector<LightNode> leaves;
  for (int32_t i = 0; i < std::ssize(emitters); ++i) {
    if (const LightNode leaf = LeafOf(emitters[i], i); leaf.intensity > 0) leaves.push_back(leaf);
  }
  if (leaves.empty()) return;
  nodes.resize(1);
  Build(leaves, 0, 0, 0);
}

void LightTree::Build(std::span<LightNode> leaves, size_t index, int32_t trail, int depth) {
  if (leaves.size() == 1) {
    nodes[index] = leaves[0];
    trails[~leaves[0].child] = trail;
    return;
  }
  const size_t child = nodes.size();
  nodes[index] = Around(leaves);
  nodes[index].child = static_cast<int32_t>(child);
  nodes.resize(child + 2);
  const size_t count = Split(leaves);
  Build(leaves.first(count), child, trail, depth + 1);
  Build(leaves.subspan(count), child + 1, trail | 1 << depth, depth + 1);
}

}  // namespace farlight::trace
