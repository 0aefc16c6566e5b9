#include "renderer/sensor/hit_images.h"

#include "renderer/core/parallel.h"
#include "renderer/rays/mesh_point.h"
#include "renderer/scene/lens.h"
#include "renderer/sensor/noise.h"
#include "renderer/sensor/seen_triangle.h"

namespace farlight::sensor {
namespace {

using rays::vec2, rays::vec3;

Image LookUp(const HitFrame& frame, uint32_t Surface::* field) {
  std::vector<uint32_t> table{0};
  for (const Surface& surface : frame.snapshot.contents->surfaces) table.push_back(surface.*field);
  const Image& surfaces = frame.layers[kSurfaceLayer];
  Image image;
  auto* values = image.Allocate<uint32_t>(surfaces.size, PixelFormat::kR32u);
  const size_t width = surfaces.size.width;
  ParallelFor(surfaces.size.height, [&](size_t y) {
    const uint32_t* row = surfaces.samples<uint32_t>() + y * width;
    std::transform(row, row + width, values + y * width,
                   [&](uint32_t surface) { return table[surface]; });
  });
  return image;
}

struct SeenPoint {
  uint32_t surface;
  rays::MeshPoint on_mesh;
  const SeenTriangle& triangle;
  dvec3 direction;
  double depth;
};

// Zero where nothing is hit.
template <typename Value>
Image MapPoints(const HitFrame& frame, const SeenSurfaces& seen, const Value& value) {
  const Extent size = frame.view.camera.size;
  const PixelRays pixel_rays{Lens(frame.view.camera)};
  Image image;
  auto* pixels = image.Allocate<vec3>(size, PixelFormat::kRgb32f);
  ParallelFor(size.height, [&](size_t y) {
    SeenTriangle triangle;
    for (int x = 0; x < size.width; ++x) {
      const size_t i = y * size.width + x;
      const uint32_t surface = frame.layers[kSurfaceLayer].samples<uint32_t>()[i] - 1;
      pixels[i] = vec3(0);
      if (surface == rays::Hit::kNothing) continue;
      const uint32_t index = frame.layers[kTriangleLayer].samples<uint32_t>()[i];
      const CameraRay ray = pixel_rays.At(x, static_cast<int>(y));
      const double depth = frame.layers[kDepthLayer].samples<float>()[i];
      triangle.MoveTo(seen, surface, index);
      const dvec3 direction(ray.direction.x(), ray.direction.y(), ray.direction.z());
      const vec2 weights =
          triangle.WeightsAt(dvec3(ray.origin.x(), ray.origin.y(), 0) + depth * direction);
      pixels[i] = value(
          SeenPoint{surface, {seen.surfaces[surface], index, weights}, triangle, direction, depth});
    }
  });
  return image;
}

}  // namespace

Image MakeDepth(const HitFrame& frame) {
  const Camera& camera = frame.view.camera;
  const Image& exact = frame.layers[kDepthLayer];
  const bool noisy = camera.noise.in_depth();
  if (!noisy && camera.min_depth == 0 && std::isinf(camera.max_depth)) return exact;
  Image image;
  auto* pixels = image.Allocate<float>(exact.size, PixelFormat::kR32f);
  const auto least = static_cast<float>(camera.min_depth);
  const auto most = static_cast<float>(camera.max_depth);
  ParallelFor(exact.size.height, [&](size_t y) {
    for (size_t i = y * exact.size.width; i < (y + 1) * exact.size.width; ++i) {
      float z = exact.samples<float>()[i];
      if (noisy && std::isfinite(z)) z = NoisyDepth(z, camera.noise, frame.view.noise_key, i);
      pixels[i] = z < least ? 0 : z > most ? INFINITY : z;
    }
  });
  return image;
}

Image MakeLabels(const HitFrame& frame) { return LookUp(frame, &Surface::label); }

Image MakeInstances(const HitFrame& frame) { return LookUp(frame, &Surface::instance); }

Image MakeNormals(const HitFrame& frame) {
  const SeenSurfaces seen(frame.snapshot, frame.view);
  std::vector<glm::dmat3> turns;
  turns.reserve(seen.camera_from_mesh.size());
  // By cofactors, which even a flattened mesh has.
  for (const glm::dmat4x3& m : seen.camera_from_mesh)
    turns.emplace_back(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  return MapPoints(frame, seen, [&](const SeenPoint& point) {
    const dvec3& face = point.triangle.normal();
    dvec3 normal = turns[point.surface] * dvec3(point.on_mesh.normal());
    if (normal == dvec3(0)) normal = -point.direction;
    return vec3(normalize(dot(normal, face) * dot(face, point.direction) > 0 ? -normal : normal));
  });
}

Image MakeAlbedo(const HitFrame& frame) {
  const Lens lens(frame.view.camera);
  const double density = lens.intrinsics().fx * lens.intrinsics().fy;
  return MapPoints(frame, SeenSurfaces(frame.snapshot, frame.view), [&](const SeenPoint& point) {
    const double spread = lens.orthographic() ? 1 : point.depth * point.depth;
    const double triangle_pixels =
        std::abs(dot(point.triangle.normal(), point.direction)) / 2 * density / spread;
    return vec3(point.on_mesh.BaseColor([&](const TextureUse& use, vec2 uv) {
      return rays::ReadTextureOver(use, uv,
                                   point.on_mesh.UvArea(use) / static_cast<float>(triangle_pixels));
    }));
  });
}

}  // namespace farlight::sensor
