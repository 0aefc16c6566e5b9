#include "renderer/sensor/ray_work.h"

#include "renderer/core/digest.h"
#include "renderer/core/recent_cache.h"
#include "renderer/scene/lens.h"
#include "renderer/sensor/cast_hits.h"

namespace farlight::sensor {
namespace {

struct RayWork {
  mutable RecentCache<rays::RayScene> scenes{4};
  mutable RecentCache<Layers> hits{4 << 20};  // By their pixels.
};

}  // namespace

std::shared_ptr<const rays::RayScene> RaySceneFor(const Snapshot& snapshot,
                                                  const Eigen::Vector3d& eye) {
  const Eigen::Vector3d origin = rays::RayScene::OriginFor(eye);
  return snapshot.ray_work->Get<RayWork>().scenes.Get(
      Hash(origin), 1, [&] { return rays::RayScene(snapshot, origin); });
}

Layers HitsFor(const Snapshot& snapshot, const View& view) {
  const Camera& camera = view.camera;
  const uint64_t key = Hash(Lens(camera).key(), view.world_from_camera, camera.near, camera.far);
  return *snapshot.ray_work->Get<RayWork>().hits.Get(key, camera.size.area(), [&] {
    return CastHits(snapshot, *RaySceneFor(snapshot, view.world_from_camera.translation()), view);
  });
}

}  // namespace farlight::sensor
