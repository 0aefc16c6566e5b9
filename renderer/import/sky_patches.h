// Parts of a latitude-longitude map, summed into lights.
#pragma once

#include "renderer/import/probe.h"

namespace farlight {

inline double LuminanceOf(const Eigen::Array3d& color) {
  return shading::Luminance({color.x(), color.y(), color.z()});
}

struct Patch {
  Eigen::Vector3d direction;
  Eigen::Array3d lux;
};

Patch PatchOf(const Radiances& sky, size_t index);

/// Of the map at a size that is small enough to sum over many times.
std::vector<Patch> PatchesOf(const Radiances& sky);

struct Cluster {
  Eigen::Vector3d moment = Eigen::Vector3d::Zero();
  Eigen::Array3d lux = Eigen::Array3d::Zero();

  void Add(const Patch& patch) {
    moment += patch.direction * LuminanceOf(patch.lux);
    lux += patch.lux;
  }

  /// Its light times its spread, which is 0 for a point however bright.
  double error() const { return LuminanceOf(lux) - moment.norm(); }

  /// The disk that has the same first moment.
  SkySource Source() const;
};

}  // namespace farlight
