// Images of all the light that reaches a point, in the layouts that people keep them in.
// docs/environments.md says which way each faces.
#pragma once

#include <functional>

#include "renderer/import/image_decoder.h"
#include "renderer/scene/texture.h"

namespace farlight {

enum class ProbeLayout {
  kAutomatic,
  kLatLong,
  kMirrorBall,
  kAngular,
  kCross,
  kTallCross,
  kCubeStack
};

/// Linear colours, top row first.
struct Radiances {
  Extent size;
  std::vector<Eigen::Array4f> pixels;

  /// Bilinear, at a place from 0 to 1 each way.
  Eigen::Array4f At(shading::vec2 place) const;
  Radiances Resized(Extent to) const;
};

/// An 8-bit image is taken as sRGB.
Radiances Linearised(Bitmap bitmap);

/// The largest level of a latitude-longitude map that is at most this wide.
Radiances SkyOf(const EnvironmentMap& map, int widest);

/// Replaces kAutomatic by what the image's shape says. Throws Error if that is not clear.
ProbeLayout Recognise(const Bitmap& bitmap, ProbeLayout given);

Extent ExtentOf(ProbeLayout layout, int width);

/// The width of a latitude-longitude map that loses no detail.
int LatLongWidth(ProbeLayout layout, Extent size);

/// For a unit direction.
Eigen::Array4f RadianceToward(const Radiances& probe, ProbeLayout layout, shading::vec3 direction);

/// Each pixel is the mean of `samples` by `samples` directions; black where the layout has none.
Radiances DrawProbe(ProbeLayout layout, Extent size, int samples,
                    const std::function<Eigen::Array4f(shading::vec3)>& radiance);

/// The direction and solid angle of a pixel of a latitude-longitude map.
std::pair<shading::vec3, float> CellOf(Extent size, size_t index);

}  // namespace farlight
