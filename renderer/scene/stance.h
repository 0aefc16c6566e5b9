#pragma once

#include <vector>

#include "renderer/scene/model.h"

namespace farlight {

/// Whether a model looks different at different times.
bool IsAnimated(const Model& model, const Posing& posing);

/// A model at one moment. The model must outlive it.
class Stance {
 public:
  Stance(const Model& model, const Posing& posing, double time);

  /// As many as the model has, in the same order and with the same triangles.
  std::vector<Part> Parts() const;

  /// Where a node is, without its scale, in an object of this scale.
  Eigen::Isometry3d MountOf(uint32_t node, const Eigen::Vector3d& scale) const;

 private:
  const Model& model_;
  const Variant* variant_ = nullptr;
  std::vector<Eigen::Affine3d> model_from_node_;
  std::vector<std::vector<float>> weights_;
};

/// From the frame of one of our lights or cameras to that of the node that holds it.
Eigen::Isometry3d MountFromEye();

}  // namespace farlight
