#include "renderer/raster/view_history.h"

#include <algorithm>

#include "renderer/core/digest.h"
#include "renderer/scene/lens.h"

namespace farlight::raster {
namespace {

// Each costs up to 70 bytes.
constexpr size_t kRememberedSamples = 4 << 20;
constexpr size_t kRememberedViews = 256;

// With the contents, all that decides the G-buffer and the sensors but the surfaces' poses.
uint64_t GeometryKey(const DrawRequest& request, const Frustum& frustum) {
  return Hash(frustum.Key(), Lens(request.view.camera).key(), request.view.settings.quality,
              request.view.settings.shading, request.layers.to_ulong());
}

// The rest of what decides a frame.
uint64_t LightingKey(const Snapshot& snapshot, const Settings& settings) {
  uint64_t key = Hash(settings.known_exposure(), settings.tone_map, settings.background_srgb,
                      settings.white_gains, settings.occludes(), settings.reflects());
  for (const Lamp& lamp : snapshot.contents->lamps)
    key = Hash(key, snapshot.nodes[lamp.node].world_from_node);
  if (const auto& sky = snapshot.environment) {
    key = Hash(key, sky->color, sky->intensity, sky->rotation_rad, sky->skybox, sky->cast_shadows,
               sky->constellation ? sky->constellation->size() : 0);
    if (sky->map) key = Hash(key, sky->map->sky->key, sky->map->sky_scale);
  }
  return key;
}

// Each surface that moved, as it was and as it is.
std::vector<Drawable> Moved(const std::vector<Drawable>& before,
                            const std::vector<Drawable>& after) {
  std::vector<Drawable> moved;
  for (size_t i = 0; i < after.size(); ++i) {
    if (before[i].shadow_key != after[i].shadow_key)
      moved.insert(moved.end(), {before[i], after[i]});
  }
  return moved;
}

}  // namespace

ViewMemory& ViewHistory::Recall(const Snapshot& snapshot, const SharedDrawables& drawables,
                                const DrawRequest& request, const Frustum& frustum) {
  const uint64_t geometry_key = GeometryKey(request, frustum);
  const uint64_t lighting_key = LightingKey(snapshot, request.view.settings);
  const auto found = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) {
    return entry.geometry_key == geometry_key && entry.contents.lock() == snapshot.contents;
  });
  if (found == entries_.end()) {
    entries_.push_front(
        {snapshot.contents, geometry_key, lighting_key, drawables, frustum.size.area()});
    return entries_.front().memory;
  }
  entries_.splice(entries_.begin(), entries_, found);
  ViewMemory& memory = found->memory;
  memory.fixed = true;
  memory.moved = Moved(*found->drawables, *drawables);
  if (!memory.moved.empty() || found->lighting_key != lighting_key) memory.images.reset();
  found->lighting_key = lighting_key;
  found->drawables = drawables;
  found->idle_steps = 0;
  return memory;
}

void ViewHistory::Trim(const Contents* stepped) {
  size_t samples = 0;
  size_t views = 0;
  entries_.remove_if([&](Entry& entry) {
    const std::shared_ptr<const Contents> contents = entry.contents.lock();
    if (contents.get() == stepped) ++entry.idle_steps;
    // A view that was seen only once is probably of a camera that moves.
    if (!contents || entry.idle_steps > (entry.memory.fixed ? 32 : 2)) return true;
    return (samples += entry.samples) > kRememberedSamples || ++views > kRememberedViews;
  });
}

}  // namespace farlight::raster
