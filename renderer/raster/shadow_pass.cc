#include "renderer/raster/shadow_pass.h"

#include "renderer/core/digest.h"
#include "renderer/raster/draw_list.h"

namespace farlight::raster {
namespace {

constexpr size_t kPoolBytes = 512 << 20;
constexpr size_t kPoolLayers = 1900;  // With one round's more, under OpenGL's least limit of 2048.
constexpr uint64_t kPoolIdleFrames = 256;
// With the offset along the normal in shadow_maps.glsl, these keep a surface out of its own shadow.
constexpr double kToleranceTexels = 0.75;
constexpr float kSlopeBiasTexels = 2;

struct Job {
  const Frustum* frustum = nullptr;
  size_t light = 0;
  int* layer = nullptr;  // Where to report the result.
  std::vector<const Drawable*> clear;
  uint64_t tint_key = 0;
  std::vector<const Drawable*> still;
  std::vector<const Drawable*> moving;
  ShadowSlot still_slot;
  ShadowSlot working_slot;
  int still_layer = 0;
  bool draw_still = false;
  bool draw_moving = false;
  Rect restore;  // What to copy from the still map first.
};

Job PlanJob(const Frustum& frustum, std::span<const Drawable> drawables, uint64_t scene,
            uint64_t owner) {
  Job job{&frustum};
  uint64_t still_key = frustum.Key();
  uint64_t moving_key = 0;
  for (const Drawable* caster : Cull(frustum, drawables)) {
    if (!caster->surface->casts_shadows) continue;
    if (caster->styles->tints) {
      job.clear.push_back(caster);
      job.tint_key += Hash(caster->shadow_key, caster->styles->tint_key);
    }
    if (!caster->styles->may_block) continue;
    (caster->restless ? job.moving : job.still).push_back(caster);
    (caster->restless ? moving_key : still_key) += caster->shadow_key;
  }
  job.still_slot = {still_key, 0, scene, owner};
  job.working_slot = {Hash(still_key, moving_key), still_key, scene, owner,
                      Footprint(frustum, job.moving)};
  job.tint_key = job.clear.empty() ? 1 : Hash(job.tint_key, job.working_slot.key);
  return job;
}

void Assign(ShadowSlots& slots, Job& job) {
  const auto [still_layer, old_still] = slots.Claim(job.still_slot);
  job.draw_still = old_still.key != job.still_slot.key;
  *job.layer = job.still_layer = still_layer;
  if (job.moving.empty()) return;
  const auto [layer, old] = slots.Claim(job.working_slot);
  *job.layer = layer;
  job.draw_moving = old.key != job.working_slot.key;
  const Extent size = job.frustum->size;
  job.restore = old.base == job.working_slot.base ? old.dirty : Rect{0, 0, size.width, size.height};
}

void Draw(Workspace& workspace, const Frustum& frustum, std::span<const Drawable* const> casters,
          GLuint texture, int layer, bool clear) {
  const gl::RenderPass pass({.viewport = {0, 0, frustum.size.width, frustum.size.height},
                             .depth = texture,
                             .layer = layer,
                             .depth_clamp = frustum.flattens,
                             .slope_bias = kSlopeBiasTexels});
  if (clear) pass.ClearDepth();
  DrawList(frustum, casters, Purpose::kShadow, kToleranceTexels).Draw(workspace, "shadow.frag", "");
}

void DrawTint(Workspace& workspace, const Job& job, GLuint depths, GLuint tints) {
  const Frustum& frustum = *job.frustum;
  const gl::RenderPass pass({.viewport = {0, 0, frustum.size.width, frustum.size.height},
                             .colors = {tints},
                             .blends = {{GL_ZERO, GL_SRC_COLOR}},
                             .depth = depths,
                             .layer = *job.layer,
                             .depth_write = false,
                             .depth_clamp = frustum.flattens,
                             .slope_bias = kSlopeBiasTexels});
  pass.Clear(0, {1, 1, 1, 1});
  DrawList(frustum, job.clear, Purpose::kTint, kToleranceTexels).Draw(workspace, "tint.frag", "");
}

void Copy(GLuint from, int from_layer, GLuint to, int to_layer, const Rect& rect) {
  if (rect.empty()) return;
  glCopyImageSubData(from, GL_TEXTURE_2D_ARRAY, 0, rect.x, rect.y, from_layer, to,
                     GL_TEXTURE_2D_ARRAY, 0, rect.x, rect.y, to_layer, rect.width, rect.height, 1);
}

// Only these layers will be read.
Input LayersInput(int unit, const gl::Target& array, std::vector<int> layers) {
  return {unit, [&array] { return array.ToRead(); },
          [&array, layers = std::move(layers)] {
            for (const int layer : layers) array.Fetch(layer, array.whole());
            return Texels{array.Fetch(0, {}), array.size, array.layers};
          }};
}

}  // namespace

ShadowMaps::Pool& ShadowMaps::PoolOf(int side) {
  const size_t budget = std::min(kPoolBytes / (sizeof(float) * side * side), kPoolLayers);
  const Extent size{side, side};
  return pools_
      .try_emplace(side, Pool{ShadowSlots(budget), {size, GL_DEPTH_COMPONENT32F}, {size, GL_RGBA8}})
      .first->second;
}

// The maps are drawn again and not copied, as two arrays at once would set the peak of memory.
bool ShadowMaps::Grow(Pool& pool) {
  const size_t had = pool.depths.layers;
  if (pool.slots.size() <= had) return false;
  // With many maps, growing by a share keeps the drawing in proportion.
  const auto layers =
      static_cast<int>(std::max(pool.slots.size(), std::min(had + had / 4, kPoolLayers)));
  pool.depths = {pool.depths.size, pool.depths.format, layers};
  pool.tints = {pool.tints.size, pool.tints.format, layers};
  pool.tint_keys.assign(layers, 0);
  pool.slots.Empty();
  return true;
}

Shadows ShadowMaps::Update(Workspace& workspace, std::span<const LightLayout> lights,
                           std::span<const Drawable> drawables, uint64_t scene, uint64_t user) {
  Shadows shadows{.tinted = std::vector<bool>(lights.size()),
                  .layers = std::vector<std::vector<int>>(lights.size())};
  std::map<int, std::vector<Job>> jobs_by_side;
  for (size_t i = 0; i < lights.size(); ++i) {
    const std::vector<Frustum>& maps = lights[i].maps;
    shadows.layers[i].resize(maps.size());
    for (size_t k = 0; k < maps.size(); ++k) {
      if (!lights[i].needed[k]) continue;
      // A cascade is known by its width, as the first one comes and goes.
      const uint64_t owner = maps[k].perspective ? Hash(user, i, k) : Hash(user, i, maps[k].far);
      Job& job =
          jobs_by_side[maps[k].size.width].emplace_back(PlanJob(maps[k], drawables, scene, owner));
      job.light = i;
      job.layer = &shadows.layers[i][k];
      if (!job.clear.empty()) shadows.tinted[i] = true;
    }
  }
  // The listed lights of a group are all of one kind.
  if (!lights.empty() && lights[0].listed && std::ranges::contains(shadows.tinted, true))
    shadows.tinted.assign(lights.size(), true);
  for (auto& [side, jobs] : jobs_by_side) {
    Pool& pool = PoolOf(side);
    pool.slots.BeginRound(frame_);
    for (const Job& job : jobs) {
      pool.slots.Keep(job.still_slot.key);
      pool.slots.Keep(job.working_slot.key);
    }
    for (Job& job : jobs) Assign(pool.slots, job);
    if (Grow(pool)) {
      for (Job& job : jobs) Assign(pool.slots, job);
    }
    // Copies go together, as a software device waits for all drawing into the array before each.
    const gl::Target& depths = pool.depths;
    for (const Job& job : jobs) {
      if (!job.draw_still) continue;
      Draw(workspace, *job.frustum, job.still, depths.ToDraw(job.still_layer, depths.whole()),
           job.still_layer, true);
    }
    for (const Job& job : jobs) {
      if (!job.draw_moving) continue;
      Copy(depths.ToRead(), job.still_layer, depths.ToDraw(*job.layer, job.restore), *job.layer,
           job.restore);
    }
    for (const Job& job : jobs) {
      if (!job.draw_moving) continue;
      Draw(workspace, *job.frustum, job.moving, depths.ToDraw(*job.layer, job.working_slot.dirty),
           *job.layer, false);
    }
    for (const Job& job : jobs) {
      if (shadows.tinted[job.light] &&
          std::exchange(pool.tint_keys[*job.layer], job.tint_key) != job.tint_key)
        DrawTint(workspace, job, depths.ToRead(), pool.tints.ToDraw(*job.layer, depths.whole()));
    }
    for (const bool lamps : {false, true}) {
      std::vector<int> used;
      std::vector<int> tinted;
      for (const Job& job : jobs) {
        if (job.frustum->perspective != lamps) continue;
        used.push_back(*job.layer);
        if (shadows.tinted[job.light]) tinted.push_back(*job.layer);
      }
      if (!used.empty())
        shadows.maps.push_back(
            LayersInput(lamps ? UNIT_LAMP_SHADOWS : UNIT_CASCADES, depths, used));
      if (!tinted.empty())
        shadows.maps.push_back(
            LayersInput(lamps ? UNIT_LAMP_TINTS : UNIT_CASCADE_TINTS, pool.tints, tinted));
    }
  }
  return shadows;
}

void ShadowMaps::Trim() {
  std::erase_if(pools_, [&](const auto& entry) {
    return entry.second.slots.frame() + kPoolIdleFrames < frame_;
  });
}

}  // namespace farlight::raster
