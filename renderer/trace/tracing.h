#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "renderer/scene/engine.h"

namespace farlight::trace {

/// The light and irradiance layers of one view, as they converge. The finished layers are a
/// function of the snapshot and the view alone.
class Tracing {
 public:
  /// `hits` holds the view's three layers of hits, if it asks for irradiance.
  Tracing(const Snapshot& snapshot, const DrawRequest& request, const Layers& hits);
  Tracing(Tracing&&) noexcept;
  ~Tracing();

  /// Works for a few hundredths of a second.
  void Advance();

  bool done() const;
  /// From 0 to 1.
  double progress() const;
  /// The mean for each pixel.
  double samples() const;

  /// Sets its layers to what it has so far.
  void Show(Layers& layers) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct MeterPoint {
  Eigen::Vector3d position;
  Eigen::Vector3d normal;  ///< Of unit length.
};

/// The irradiance at each point, in lux for each channel. `wanted` is asked now and then whether
/// to go on; if not, the result is empty.
std::vector<Eigen::Vector3d> Measure(const Snapshot& snapshot, std::span<const MeterPoint> points,
                                     const Settings& settings, const std::function<bool()>& wanted);

}  // namespace farlight::trace
