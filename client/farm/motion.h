#pragma once

#include <Eigen/Geometry>

#include "farlight/v1/job.pb.h"
#include "farlight/v1/service.pb.h"

namespace farlight::farm {

/// The turntable and the paths of a job, which must outlive it.
class Motion {
 public:
  /// Throws Error.
  explicit Motion(const v1::Job& job);

  /// Of the last key of any path.
  double end_time() const { return end_time_; }

  /// `share` is how much of the job lies before this moment.
  void AddPoses(double time, double share, v1::Edit& edit) const;

 private:
  const v1::Job& job_;
  Eigen::Vector3d center_ = Eigen::Vector3d::Zero();
  double end_time_ = 0;
};

}  // namespace farlight::farm
