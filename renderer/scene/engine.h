#pragma once

#include <array>
#include <bitset>
#include <memory>
#include <span>
#include <vector>

#include "renderer/core/image.h"
#include "renderer/scene/snapshot.h"
#include "renderer/scene/view.h"

namespace farlight {

/// The images that outputs are made from. The last three describe what each pixel's centre hits.
enum Layer {
  kColorLayer,       ///< The `color` output, if the exposure is known and there is no noise.
  kLightLayer,       ///< Radiance times coverage, and coverage: 0 where the background shows.
  kIrradianceLayer,  ///< Only the path tracer makes it.
  kDepthLayer,       ///< +infinity for nothing. The camera's depth range is not applied.
  kSurfaceLayer,     ///< 1 + the index into Contents::surfaces, or 0.
  kTriangleLayer,    ///< In that surface's mesh.
  kLayerCount
};

inline constexpr std::array<PixelFormat, kLayerCount> kLayerFormats{
    PixelFormat::kRgbx8, PixelFormat::kRgbx32f, PixelFormat::kRgbx32f,
    PixelFormat::kR32f,  PixelFormat::kR32u,    PixelFormat::kR32u};

inline constexpr std::bitset<kLayerCount> kHitLayers(1 << kDepthLayer | 1 << kSurfaceLayer |
                                                     1 << kTriangleLayer);

/// Those that were not asked for have no pixels.
using Layers = std::array<Image, kLayerCount>;

/// @pre Only a pinhole with no distortion asks an Engine for the layers of hits.
struct DrawRequest {
  View view;
  std::bitset<kLayerCount> layers;
};

/// Frames that a device may still be drawing. Lives on its engine's thread.
class PendingFrames {
 public:
  virtual ~PendingFrames() = default;
  /// Waits for the device, and returns the layers of each request. They must not outlive the
  /// engine.
  virtual std::vector<Layers> Finish() = 0;
};

/// Turns snapshots into images. A frame is a function of the snapshot and the view alone, whatever
/// an engine caches. It is made, used and destroyed on one thread.
class Engine {
 public:
  virtual ~Engine() = default;

  /// Starts to draw. Further frames may be submitted before these are finished.
  virtual std::unique_ptr<PendingFrames> Submit(const Snapshot& snapshot,
                                                std::span<const DrawRequest> requests) = 0;

  /// Frees what it holds for assets that no longer exist.
  virtual void CollectGarbage() = 0;

  /// Forgets all that it has kept from earlier frames.
  virtual void DropCaches() = 0;

  /// Whether anyone still holds layers that it made.
  virtual bool lending() const = 0;
};

}  // namespace farlight
