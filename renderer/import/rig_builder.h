// What the importers of node hierarchies share.
#pragma once

#include <set>
#include <string>

#include "renderer/scene/rig.h"

namespace farlight {

Eigen::Affine3d ZUpFromYUp();

/// Throws Error if a number of it is out of bounds.
Eigen::Affine3d CheckedTransform(const Eigen::Affine3d& transform);

/// Gives things the names that they have in a file, or else their indices.
class UniqueNames {
 public:
  std::string Take(std::string name, size_t index);

 private:
  std::set<std::string> taken_;
};

class RigBuilder {
 public:
  explicit RigBuilder(const Eigen::Affine3d& model_from_root);

  /// `index` is the file's. Returns the rig's.
  int32_t Add(const std::string& name, size_t index, int32_t parent,
              const Eigen::Affine3d& parent_from_node);

  const Eigen::Affine3d& model_from(int32_t node) const { return model_from_node_[node]; }
  Rig& rig() { return rig_; }
  Rig Finish();

 private:
  Rig rig_;
  UniqueNames names_;
  std::vector<Eigen::Affine3d> model_from_node_;
};

}  // namespace farlight
