#include "renderer/scene/stance.h"

#include <algorithm>
#include <cmath>

#include "renderer/core/limits.h"
#include "renderer/core/parallel.h"
#include "renderer/scene/deform.h"

namespace farlight {
namespace {

using Eigen::Quaterniond;
using Eigen::Vector3d;
using Eigen::VectorXd;

bool Plays(const Animation& animation, const Posing& posing) {
  return posing.animation ? animation.name == *posing.animation : animation.automatic;
}

// The end belongs to the first round, so that a clip can be played through to its last frame.
double ClipTime(const Animation& animation, bool loop, double time) {
  if (!loop || animation.duration <= 0 || (time >= 0 && time <= animation.duration * (1 + 1e-6)))
    return time;
  return time - animation.duration * std::floor(time / animation.duration);
}

// glTF 2.0, appendix C.
VectorXd ValueAt(const Channel& channel, double time) {
  const std::vector<float>& times = channel.times;
  const size_t stride = channel.curve == Channel::kCubic ? 3 : 1;
  const size_t width = channel.values.size() / times.size() / stride;
  const auto row = [&](size_t index) -> VectorXd {
    return Eigen::VectorXf::Map(&channel.values[index * width], static_cast<Eigen::Index>(width))
        .cast<double>();
  };
  const auto key = [&](size_t index) { return row(index * stride + stride / 2); };
  // As a float, so that a time that a file has as a key falls on it.
  const auto rounded = static_cast<float>(std::clamp(time, -1e30, 1e30));
  const size_t next = std::upper_bound(times.begin(), times.end(), rounded) - times.begin();
  if (next == 0) return key(0);
  if (next == times.size() || channel.curve == Channel::kStep) return key(next - 1);
  const double span = double{times[next]} - times[next - 1];
  const double t = (time - times[next - 1]) / span;
  if (channel.curve == Channel::kCubic) {
    return key(next - 1) + t * t * (3 - 2 * t) * (key(next) - key(next - 1)) +
           span * t * (1 - t) * ((1 - t) * row(3 * next - 1) - t * row(3 * next));
  }
  if (channel.path != Channel::kRotation) return key(next - 1) + t * (key(next) - key(next - 1));
  return Quaterniond(key(next - 1).data()).slerp(t, Quaterniond(key(next).data())).coeffs();
}

struct Local {
  Vector3d translation;
  Quaterniond rotation;
  Vector3d scale;
};

}  // namespace

std::optional<uint32_t> Rig::Find(std::string_view name) const {
  const auto found = std::partition_point(by_name.begin(), by_name.end(),
                                          [&](uint32_t i) { return nodes[i].name < name; });
  return found != by_name.end() && nodes[*found].name == name ? std::optional(*found)
                                                              : std::nullopt;
}

bool IsAnimated(const Model& model, const Posing& posing) {
  return std::ranges::any_of(model.rig.animations,
                             [&](const Animation& each) { return Plays(each, posing); });
}

Stance::Stance(const Model& model, const Posing& posing, double time) : model_(model) {
  const Rig& rig = model.rig;
  for (const Variant& variant : model.variants) {
    if (variant.name == posing.variant) variant_ = &variant;
  }
  for (const RigNode& node : rig.nodes) weights_.push_back(node.weights);
  std::map<uint32_t, Local> moved;
  const auto local = [&](uint32_t i) -> Local& {
    const RigNode& node = rig.nodes[i];
    return moved
        .try_emplace(i, Local{node.parent_from_node.translation(), node.rotation, node.scale})
        .first->second;
  };
  for (const Animation& animation : rig.animations) {
    if (!Plays(animation, posing)) continue;
    for (const Channel& channel : animation.channels) {
      const VectorXd value = ValueAt(channel, ClipTime(animation, posing.loop, time));
      if (channel.path == Channel::kTranslation) local(channel.node).translation = value;
      if (channel.path == Channel::kScale) local(channel.node).scale = value;
      if (channel.path == Channel::kRotation)
        local(channel.node).rotation = Quaterniond(value.data()).normalized();
      if (channel.path == Channel::kWeights)
        weights_[channel.node].assign(value.begin(), value.end());
    }
  }
  for (const auto& [node, pose] : posing.nodes)
    local(node) = {pose.translation(), Quaterniond(pose.linear()), local(node).scale};

  for (const RigNode& node : rig.nodes) {
    Eigen::Affine3d transform = node.parent_from_node;
    if (const auto found = moved.find(model_from_node_.size()); found != moved.end()) {
      const auto& [translation, rotation, scale] = found->second;
      transform.fromPositionOrientationScale(translation, rotation, scale);
    }
    transform = (node.parent < 0 ? rig.model_from_root : model_from_node_[node.parent]) * transform;
    transform.matrix() =
        transform.matrix().cwiseMax(-limits::kMagnitude).cwiseMin(limits::kMagnitude);
    model_from_node_.push_back(transform);
  }
}

std::vector<Part> Stance::Parts() const {
  std::vector<Part> parts = model_.parts;
  for (size_t i = 0; variant_ != nullptr && i < variant_->parts.size(); ++i)
    parts[variant_->replaced[i]] = variant_->parts[i];
  std::vector<Part*> soft;
  for (Part& part : parts) {
    if (part.node < 0) continue;
    // A skin's joints alone place it.
    part.model_from_mesh = part.skin < 0 ? model_from_node_[part.node] * part.node_from_mesh
                                         : Eigen::Affine3d::Identity();
    if (part.deformer) soft.push_back(&part);
  }
  ParallelFor(soft.size(), [&](size_t i) {
    Part& part = *soft[i];
    std::vector<Eigen::AffineCompact3f> joints;
    if (part.skin >= 0) {
      for (const Joint& joint : model_.rig.skins[part.skin])
        joints.emplace_back((model_from_node_[joint.node] * joint.node_from_mesh).cast<float>());
    }
    part.mesh = Deform(part.mesh, *part.deformer, weights_[part.node], joints);
  });
  return parts;
}

Eigen::Isometry3d Stance::MountOf(uint32_t node, const Vector3d& scale) const {
  const Eigen::Affine3d scaled = Eigen::Scaling(scale) * model_from_node_[node];
  Eigen::Isometry3d mount(Eigen::Translation3d(scaled.translation()));
  const Vector3d z = scaled.linear().col(2).normalized();
  const Vector3d x = scaled.linear().col(1).cross(z).normalized();
  if (!x.isZero(0)) mount.linear() << x, z.cross(x), z;
  return mount;
}

Eigen::Isometry3d MountFromEye() { return Eigen::Isometry3d(Quaterniond(0, 1, 0, 0)); }

}  // namespace farlight
