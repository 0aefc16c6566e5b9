#include "renderer/import/rig_builder.h"

#include <algorithm>

#include "renderer/core/error.h"
#include "renderer/core/flag_limits.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"

namespace farlight {

Eigen::Affine3d ZUpFromYUp() {
  Eigen::Affine3d turn = Eigen::Affine3d::Identity();
  turn.linear() << 1, 0, 0, 0, 0, -1, 0, 1, 0;
  return turn;
}

Eigen::Affine3d CheckedTransform(const Eigen::Affine3d& transform) {
  if (!(transform.matrix().array().abs() <= limits::kMagnitude).all())
    Reject("its transform holds a number beyond {:g}", limits::kMagnitude);
  return transform;
}

std::string UniqueNames::Take(std::string name, size_t index) {
  name = Printable(name, limits::kNameBytes);
  if (name.empty() || taken_.contains(name)) name = std::to_string(index);
  while (!taken_.insert(name).second) name += '_';
  return name;
}

RigBuilder::RigBuilder(const Eigen::Affine3d& model_from_root) : rig_{model_from_root} {}

int32_t RigBuilder::Add(const std::string& name, size_t index, int32_t parent,
                        const Eigen::Affine3d& parent_from_node) {
  limits::nodes.Check(rig_.nodes.size() + 1, "the model has {} nodes or more");
  model_from_node_.push_back(CheckedTransform(
      (parent < 0 ? rig_.model_from_root : model_from_node_[parent]) * parent_from_node));
  RigNode& node =
      rig_.nodes.emplace_back(RigNode{names_.Take(name, index), parent, parent_from_node});
  const Eigen::Matrix3d linear = parent_from_node.linear();
  node.scale = linear.colwise().norm();
  if (linear.determinant() < 0) node.scale.x() *= -1;
  if (node.scale.prod() != 0)
    node.rotation =
        Eigen::Quaterniond((linear * node.scale.cwiseInverse().asDiagonal()).eval()).normalized();
  rig_.by_name.push_back(rig_.nodes.size() - 1);
  return static_cast<int32_t>(rig_.nodes.size()) - 1;
}

Rig RigBuilder::Finish() {
  std::ranges::sort(rig_.by_name, {},
                    [&](uint32_t i) -> const std::string& { return rig_.nodes[i].name; });
  return std::move(rig_);
}

}  // namespace farlight
