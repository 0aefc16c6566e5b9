#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <memory>
#include <numbers>
#include <optional>
#include <string_view>
#include <vector>

#include "renderer/core/image.h"

namespace farlight {

/// In pixels; (0, 0) is the centre of the top-left pixel.
struct Intrinsics {
  double fx = 0;
  double fy = 0;
  double cx = 0;
  double cy = 0;

  /// The same rays on an image whose sides are multiplied by these factors.
  Intrinsics Scaled(double x, double y) const {
    return {fx * x, fy * y, (cx + 0.5) * x - 0.5, (cy + 0.5) * y - 0.5};
  }
};

enum class Projection { kPinhole, kFisheye, kOrthographic, kPanorama };

constexpr std::string_view NameOf(Projection projection) {
  return std::array{"pinhole", "fisheye", "orthographic", "panorama"}.at(
      static_cast<size_t>(projection));
}

struct Noise {
  double shot_electrons = 0;  ///< 0 for none.
  double read = 0;
  std::array<double, 3> depth{};

  bool in_light() const { return shot_electrons > 0 || read > 0; }
  bool in_depth() const { return depth != std::array<double, 3>{}; }
};

struct Focus {
  double aperture = 0;
  double distance = 1;
};

/// A photograph. Immutable once shared.
struct Plate {
  Extent size;
  bool displayed = false;                    ///< It holds what a screen shows, and not radiance.
  std::vector<std::array<float, 4>> pixels;  ///< Linear.
};

/// Its frame is +x right, +y down, +z forward. scene.proto gives each field's meaning and range.
struct Camera {
  Extent size{640, 480};
  Projection projection = Projection::kPinhole;
  double fov_y_rad = std::numbers::pi / 4;
  std::optional<Intrinsics> calibration;  ///< Takes the place of the angle.
  double orthographic_height = 1;
  std::vector<double> distortion;  ///< Of a pinhole or a fisheye.
  double near = 0.01;
  double far = 1000;
  double min_depth = 0;
  double max_depth = std::numeric_limits<double>::infinity();
  Noise noise;
  Focus focus;
  std::shared_ptr<const Plate> plate;

  /// The same view in about this many pixels, if it has more.
  Camera Shrunk(double pixels) const {
    const double scale = std::min(std::sqrt(pixels / static_cast<double>(size.area())), 1.0);
    Camera small = *this;
    small.size = {static_cast<int>(std::ceil(size.width * scale)),
                  static_cast<int>(std::ceil(size.height * scale))};
    if (calibration)
      small.calibration = calibration->Scaled(1.0 * small.size.width / size.width,
                                              1.0 * small.size.height / size.height);
    return small;
  }
};

}  // namespace farlight
