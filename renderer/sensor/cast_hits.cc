#include "renderer/sensor/cast_hits.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>

#include "renderer/core/parallel.h"
#include "renderer/rays/mesh_point.h"
#include "renderer/rays/ray_camera.h"
#include "renderer/sensor/seen_triangle.h"

namespace farlight::sensor {
namespace {

using rays::Hit, rays::Packet, rays::Ray, rays::RayScene;

constexpr int kSide = 4;
static_assert(kSide * kSide == Packet::kRays);
constexpr size_t kNoPixel = ~size_t{0};

[[gnu::always_inline]] inline bool Senses(const RayScene& scene, rays::vec3 direction,
                                          const Hit& hit) {
  const Surface& surface = scene.surface(hit.surface);
  return surface.sensed &&
         (surface.material.double_sided != 0 || dot(scene.FrontOf(hit), direction) <= 0) &&
         (surface.material.alpha_mode == AlphaMode::kOpaque ||
          rays::MeshPoint(surface, hit.triangle, hit.weights).Opacity() > 0);
}

// The rays of a square of pixels.
struct Block {
  rays::CameraRays exact;
  Packet packet;
  Packet::Lanes<size_t> pixels;
};

// Whether the block lies inside the image, and all its rays sense what its first has hit.
bool IsPlain(const RayScene& scene, const Block& block, const Hit& first) {
  const Packet& packet = block.packet;
  const auto even = [](const Packet::Lanes<uint32_t>& lanes) {
    return std::memcmp(lanes.data(), lanes.data() + 1, sizeof lanes - sizeof lanes[0]) == 0;
  };
  if (block.pixels.back() == kNoPixel || !even(packet.geometry)) return false;
  return !first.found() ||
         (even(packet.instance) && even(packet.triangle) &&
          scene.surface(first.surface).material.alpha_mode == AlphaMode::kOpaque &&
          Senses(scene, packet.RayAt(0).direction, first));
}

[[gnu::always_inline]] inline float DepthOf(const SeenTriangle& triangle, const Block& block, int i,
                                            float rough) {
  const auto& [origin, direction] = block.exact;
  return triangle.ExactDepth({origin[0][i], origin[1][i], origin[2][i]},
                             {direction[0][i], direction[1][i], direction[2][i]}, rough);
}

// Makes a visitor for each band of the image, and gives it the band's blocks.
template <typename MakeVisitor>
void ForEachBlock(const RayScene& scene, const View& view, const MakeVisitor& make_visitor) {
  const Extent size = view.camera.size;
  const PixelRays pixel_rays{Lens(view.camera)};
  const rays::RayCamera camera(scene, view);
  ParallelFor((size.height + kSide - 1) / kSide, [&](size_t band) {
    auto visit = make_visitor();
    Block block{};
    for (int left = 0; left < size.width; left += kSide) {
      for (int i = 0; i < Packet::kRays; ++i) {
        const int x = left + i % kSide;
        const int y = static_cast<int>(band) * kSide + i / kSide;
        const bool inside = x < size.width && y < size.height;
        block.pixels[i] = inside ? static_cast<size_t>(y) * size.width + x : kNoPixel;
        if (inside) block.exact.Set(i, pixel_rays.At(x, y));
      }
      camera.Place(block.exact, block.packet);
      visit(block);
    }
  });
}

}  // namespace

Layers CastHits(const Snapshot& snapshot, const RayScene& scene, const View& view) {
  const Extent size = view.camera.size;
  const SeenSurfaces seen(snapshot, view);
  const auto far = static_cast<float>(view.camera.far);
  Layers layers;
  auto* depths = layers[kDepthLayer].Allocate<float>(size, PixelFormat::kR32f);
  auto* surfaces = layers[kSurfaceLayer].Allocate<uint32_t>(size, PixelFormat::kR32u);
  auto* triangles = layers[kTriangleLayer].Allocate<uint32_t>(size, PixelFormat::kR32u);
  ForEachBlock(scene, view, [&] {
    return [&, triangle = SeenTriangle()](Block& block) mutable {
      scene.Intersect(block.packet, /*coherent=*/true);
      if (const Hit hit = block.packet.HitAt(0); IsPlain(scene, block, hit)) {
        Packet::Lanes<float> found;
        found.fill(INFINITY);
        if (hit.found()) triangle.MoveTo(seen, hit.surface, hit.triangle);
        for (int i = 0; i < Packet::kRays && hit.found(); ++i)
          found[i] = DepthOf(triangle, block, i, block.packet.far[i]);
        for (int i = 0; i < Packet::kRays; i += kSide) {
          std::fill_n(surfaces + block.pixels[i], kSide, hit.surface + 1);
          std::fill_n(triangles + block.pixels[i], kSide, hit.found() ? hit.triangle : 0);
          std::copy_n(&found[i], kSide, depths + block.pixels[i]);
        }
        return;
      }
      for (int i = 0; i < Packet::kRays; ++i) {
        const size_t pixel = block.pixels[i];
        if (pixel == kNoPixel) continue;
        Hit hit = block.packet.HitAt(i);
        // Most rays stop at their first triangle, so only the rest pay for a filter.
        if (hit.found() && !Senses(scene, block.packet.RayAt(i).direction, hit)) {
          Ray ray = block.packet.RayAt(i);
          ray.far = far;
          hit = scene.Intersect(
              ray, [&](const Hit& other) { return Senses(scene, ray.direction, other); });
        }
        surfaces[pixel] = hit.surface + 1;
        triangles[pixel] = hit.found() ? hit.triangle : 0;
        depths[pixel] = INFINITY;
        if (!hit.found()) continue;
        triangle.MoveTo(seen, hit.surface, hit.triangle);
        depths[pixel] = DepthOf(triangle, block, i, hit.t);
      }
    };
  });
  return layers;
}

std::vector<uint32_t> CountUnhiddenPixels(const RayScene& scene, const View& view) {
  std::vector<uint32_t> counts(scene.contents().objects.size());
  ForEachBlock(scene, view, [&] {
    // Each object that the block meets, with a bit for each ray that does.
    return [&, met = std::vector<std::pair<uint32_t, uint32_t>>()](Block& block) mutable {
      met.clear();
      scene.Cross(block.packet, [&](int i, const Hit& hit) {
        if (block.pixels[i] == kNoPixel || !Senses(scene, block.packet.RayAt(i).direction, hit))
          return;
        const uint32_t object = scene.surface(hit.surface).instance - 1;
        if (met.empty() || met.back().first != object) met.emplace_back(object, 0);
        met.back().second |= 1U << i;
      });
      std::ranges::sort(met);
      for (size_t i = 0; i < met.size(); ++i) {
        const auto [object, rays] = met[i];
        if (i + 1 < met.size() && met[i + 1].first == object) {
          met[i + 1].second |= rays;
        } else {
          std::atomic_ref(counts[object]).fetch_add(std::popcount(rays), std::memory_order_relaxed);
        }
      }
    };
  });
  return counts;
}

}  // namespace farlight::sensor
