#include "renderer/sensor/vast_surfaces.h"

#include <algorithm>

#include "renderer/core/parallel.h"
#include "renderer/scene/lens.h"
#include "renderer/sensor/seen_triangle.h"

namespace farlight::sensor {
namespace {

// In metres.
constexpr double kVast = 32;

bool IsVast(const Surface& surface) {
  return (surface.node_from_mesh.linear() * surface.mesh->bounds.sizes().cast<double>()).norm() >
         kVast;
}

}  // namespace

bool HasVastSurface(const Contents& contents) {
  return std::any_of(contents.surfaces.begin(), contents.surfaces.end(), IsVast);
}

Image CorrectDepth(const Snapshot& snapshot, const View& view, const Layers& layers) {
  const SeenSurfaces seen(snapshot, view);
  std::vector<uint8_t> vast(seen.surfaces.size() + 1);
  std::transform(seen.surfaces.begin(), seen.surfaces.end(), vast.begin() + 1, IsVast);
  const PixelRays pixel_rays{Lens(view.camera)};
  const Extent size = view.camera.size;
  Image image;
  auto* depths = image.Allocate<float>(size, PixelFormat::kR32f);
  ParallelFor(size.height, [&](size_t y) {
    SeenTriangle triangle;
    for (int x = 0; x < size.width; ++x) {
      const size_t i = y * size.width + x;
      const uint32_t surface = layers[kSurfaceLayer].samples<uint32_t>()[i];
      depths[i] = layers[kDepthLayer].samples<float>()[i];
      if (vast[surface] == 0) continue;
      triangle.MoveTo(seen, surface - 1, layers[kTriangleLayer].samples<uint32_t>()[i]);
      const CameraRay ray = pixel_rays.At(x, static_cast<int>(y));
      depths[i] =
          triangle.ExactDepth(dvec3(0), {ray.direction.x(), ray.direction.y(), 1}, depths[i]);
    }
  });
  return image;
}

}  // namespace farlight::sensor
