#pragma once

#include <functional>

#include "server/schedule/frame_job.h"

namespace farlight {

/// As MeasureLightsResponse.
struct LightReport {
  struct Source {
    std::string name;
    double luminance = 0;
    double unit_luminance = 0;
  };

  std::vector<Source> lights;
  double environment = 0;
  double emission = 0;
};

/// With no other light, and a black sky.
std::shared_ptr<const Snapshot> WithOneLight(const Snapshot& snapshot, const std::string& name);

/// Draws the shoot's one view, small, with each source alone. It gives up once it is not `wanted`.
LightReport ReportLights(RenderWorker& worker, Shoot shoot, const std::function<bool()>& wanted);

}  // namespace farlight
