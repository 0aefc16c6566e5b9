#include "renderer/raster/view_renderer.h"

#include <algorithm>

#include "renderer/core/digest.h"
#include "renderer/raster/blend_pass.h"
#include "renderer/raster/lighting_pass.h"
#include "renderer/raster/lighting_setup.h"
#include "renderer/raster/resolve_pass.h"

namespace farlight::raster {
namespace {

// Larger frames are drawn in tiles, which bounds the memory of the targets.
constexpr int kTileSamples = 2048;
// Tiles overlap by as far as edge smoothing looks.
constexpr int kTileMargin = 16;

struct Tile {
  gl::Rect kept;   // In the frame.
  gl::Rect drawn;  // With the margin.
};

std::vector<Tile> Tiles(Extent size, int side) {
  std::vector<Tile> tiles;
  const gl::Rect whole{0, 0, size.width, size.height};
  if (std::max(size.width, size.height) <= side) return {{whole, whole}};
  const int step = side - 2 * kTileMargin;
  for (int y = 0; y < size.height; y += step) {
    for (int x = 0; x < size.width; x += step) {
      const auto widened = [&](int margin) {
        const int left = std::max(x - margin, 0);
        const int top = std::max(y - margin, 0);
        return gl::Rect{left, top, std::min(x + step + margin, size.width) - left,
                        std::min(y + step + margin, size.height) - top};
      };
      tiles.push_back({widened(0), widened(kTileMargin)});
    }
  }
  return tiles;
}

Frustum Supersampled(Frustum frustum, const QualityLevel& quality) {
  frustum.size = {frustum.size.width * quality.supersampling,
                  frustum.size.height * quality.supersampling};
  return frustum;
}

class ViewRenderer {
 public:
  ViewRenderer(EngineState& state, const PlacedScene& scene, const View& view, size_t index)
      : state_(state),
        scene_(scene),
        view_(view),
        index_(index),
        quality_(LevelOf(view.settings.quality)),
        whole_(CameraFrustum(view.camera, view.world_from_camera)),
        memory_(state.history.Recall(scene.snapshot, scene.drawables, view,
                                     Supersampled(whole_, quality_))) {}

  FrameImages Run() {
    if (memory_.images) return *memory_.images;
    FrameImages images;
    for (int output = 0; output < kOutputCount; ++output) {
      if (!view_.outputs[output]) continue;
      downloads_[output] =
          state_.readback.Allocate(whole_.size, kOutputTraits[output].pixel_format);
      images[output] = downloads_[output].image;
    }
    if (view_.outputs[kColor] || view_.outputs[kRadiance]) DrawShaded();
    if (view_.outputs[kDepth] || view_.outputs[kLabel]) DrawSensed();
    return memory_.images.emplace(images);
  }

 private:
  void DrawShaded() {
    const std::vector<LightLayout> lights =
        LayOutLights(scene_.snapshot, whole_, Cull(whole_, *scene_.drawables), quality_);
    const std::vector<Tile> tiles = Tiles(whole_.size, kTileSamples / quality_.supersampling);
    for (const Tile& tile : tiles) {
      const Frustum frustum = Supersampled(whole_.Cropped(tile.drawn), quality_);
      std::vector<const Drawable*> opaque;
      std::vector<const Drawable*> blended;
      for (const Drawable* drawable : Cull(frustum, *scene_.drawables)) {
        (drawable->styles->blended ? blended : opaque).push_back(drawable);
      }
      const GBuffer gbuffer = DrawGeometry(
          state_.workspace, {frustum, opaque, quality_.mesh_tolerance_px, scene_.glows},
          memory_.gbuffer, memory_.moved);
      if (memory_.fixed && tiles.size() == 1) memory_.gbuffer = gbuffer;
      const gl::PooledTarget radiance = Illuminate(frustum, gbuffer, blended, lights);
      const ResolvedImages resolved =
          Resolve(state_.workspace, frustum, *gbuffer.surface, *radiance, view_);
      Download(kColor, resolved.color, tile);
      Download(kRadiance, resolved.radiance, tile);
    }
  }

  gl::PooledTarget Illuminate(const Frustum& frustum, const GBuffer& gbuffer,
                              std::span<const Drawable* const> blended,
                              std::span<const LightLayout> lights) {
    Workspace& workspace = state_.workspace;
    std::optional<BlendPass> blend;
    gl::PooledTarget total;
    for (size_t first = 0; first == 0 || first < lights.size(); first += MAX_LIGHTS) {
      const auto group = lights.subspan(first, std::min<size_t>(MAX_LIGHTS, lights.size() - first));
      const Shadows shadows = state_.shadow_maps.Update(workspace, group, *scene_.drawables,
                                                        scene_.snapshot.scene, Hash(index_, first));
      const std::string lighting =
          SetUpLighting(workspace, {scene_.snapshot, frustum, group, shadows, first == 0});
      const gl::PooledTarget radiance = ShadeGBuffer(workspace, gbuffer, lighting);
      if (!blend && !blended.empty())
        blend.emplace(workspace, frustum, blended, gbuffer, quality_.mesh_tolerance_px);
      if (blend) blend->Composite(lighting, *radiance);
      if (total) AddRadiance(workspace, *radiance, *total);
      if (!total) total = radiance;
    }
    return total;
  }

  void DrawSensed() {
    const std::vector<Tile> tiles = Tiles(whole_.size, kTileSamples);
    for (const Tile& tile : tiles) {
      const SensorImages sensed =
          DrawSensors(state_.workspace, whole_.Cropped(tile.drawn), *scene_.drawables, view_.camera,
                      memory_.sensors, memory_.moved);
      if (memory_.fixed && tiles.size() == 1) memory_.sensors = sensed;
      Download(kDepth, sensed.depth, tile);
      Download(kLabel, sensed.label, tile);
    }
  }

  void Download(Output output, const gl::PooledTarget& target, const Tile& tile) {
    if (!view_.outputs[output]) return;
    const auto& [kept, drawn] = tile;
    state_.readback.Copy(target->name(),
                         {kept.x - drawn.x, kept.y - drawn.y, kept.width, kept.height},
                         downloads_[output], kept.x, kept.y);
  }

  EngineState& state_;
  const PlacedScene& scene_;
  const View& view_;
  size_t index_;
  QualityLevel quality_;
  Frustum whole_;
  ViewMemory& memory_;
  std::array<gl::Download, kOutputCount> downloads_;
};

}  // namespace

FrameImages RenderView(EngineState& state, const PlacedScene& scene, const View& view,
                       size_t index) {
  return ViewRenderer(state, scene, view, index).Run();
}

}  // namespace farlight::raster
