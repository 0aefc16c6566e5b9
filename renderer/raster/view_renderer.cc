#include "renderer/raster/view_renderer.h"

#include <algorithm>

#include "renderer/core/digest.h"
#include "renderer/raster/blend_pass.h"
#include "renderer/raster/lighting_pass.h"
#include "renderer/raster/lighting_setup.h"
#include "renderer/raster/refraction_pass.h"
#include "renderer/raster/resolve_pass.h"
#include "renderer/raster/visible_depths.h"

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

Frustum WholeFrustum(const View& view, std::span<const Drawable> drawables) {
  Frustum frustum = CameraFrustum(view.camera, view.world_from_camera);
  if (frustum.perspective) return frustum;
  // Without perspective the depth buffer is linear, so it is spent on the depths that are in use.
  const auto [nearest, farthest] = VisibleDepths(frustum, drawables);
  const double margin = 0.01 * std::max(farthest - nearest, frustum.window.diagonal().norm());
  frustum.near = std::max(frustum.near, nearest - margin);
  frustum.far = std::min(frustum.far, farthest + margin);
  return frustum;
}

class ViewRenderer {
 public:
  ViewRenderer(EngineState& state, const PlacedScene& scene, const DrawRequest& request,
               size_t index)
      : state_(state),
        scene_(scene),
        view_(request.view),
        layers_(request.layers),
        index_(index),
        quality_(LevelOf(view_.settings.quality)),
        lens_(view_.camera),
        whole_(WholeFrustum(view_, *scene.drawables)),
        memory_(state.history.Recall(scene.snapshot, scene.drawables, request,
                                     Supersampled(whole_, quality_))) {}

  Layers Run() {
    if (memory_.images) return *memory_.images;
    Layers images;
    for (int layer = 0; layer < kLayerCount; ++layer) {
      if (!layers_[layer]) continue;
      downloads_[layer] = state_.readback.Allocate(whole_.size, kLayerFormats[layer]);
      images[layer] = downloads_[layer].image;
    }
    if (layers_[kColorLayer] || layers_[kLightLayer]) lens_.curved() ? DrawFaces() : DrawTiles();
    if (layers_[kDepthLayer] || layers_[kSurfaceLayer]) DrawSensed();
    return memory_.images.emplace(images);
  }

 private:
  int MaxSide() const { return kTileSamples / quality_.supersampling; }

  void DrawTiles() {
    const std::vector<LightLayout> lights =
        LayOutLights(scene_.snapshot, {whole_, {whole_}}, *scene_.drawables, quality_);
    const std::vector<Tile> tiles = Tiles(whole_.size, MaxSide());
    for (const Tile& tile : tiles)
      Download(Shade(whole_.Cropped(tile.drawn), lights, layers_, tiles.size() == 1), tile);
  }

  void DrawFaces() {
    const auto plan =
        state_.lenses.Get(Hash(lens_.key(), MaxSide(), quality_.lens_density), whole_.size.area(),
                          [&] { return PlanFaces(lens_, MaxSide(), quality_.lens_density); });
    Sight sight{whole_, {}, plan->least_cosine};
    for (const LensFace& face : plan->faces)
      sight.faces.push_back(PlaceFace(*plan, face, view_.camera, lens_, whole_.view_from_world));
    const std::vector<LightLayout> lights =
        LayOutLights(scene_.snapshot, sight, *scene_.drawables, quality_);
    // A software device waits for all drawing before a download, so those come last.
    std::vector<ResolvedImages> tiles;
    for (size_t i = 0; i < plan->faces.size(); ++i) {
      const gl::PooledTarget light = Shade(sight.faces[i], lights, 1 << kLightLayer, false).light;
      tiles.push_back(
          Warp(state_.workspace, *light, plan->faces[i].places, view_.settings, layers_));
    }
    for (size_t i = 0; i < tiles.size(); ++i)
      Download(tiles[i], {plan->faces[i].tile, plan->faces[i].tile});
  }

  // `whole` says that the part is all of the image, so that its G-buffer can be kept.
  ResolvedImages Shade(const Frustum& part, std::span<const LightLayout> lights,
                       std::bitset<kLayerCount> layers, bool whole) {
    const Frustum frustum = Supersampled(part, quality_);
    std::vector<const Drawable*> opaque;
    std::vector<const Drawable*> blended;
    for (const Drawable* drawable : Cull(frustum, *scene_.drawables)) {
      (drawable->styles->blended ? blended : opaque).push_back(drawable);
    }
    const GeometryInputs solid{frustum, opaque, quality_.mesh_tolerance_px, scene_.glows};
    const GBuffer gbuffer = DrawGeometry(state_.workspace, solid, memory_.gbuffer, memory_.moved);
    if (memory_.fixed && whole) memory_.gbuffer = gbuffer;
    const gl::PooledTarget radiance =
        Illuminate(solid, {frustum, blended, quality_.mesh_tolerance_px}, gbuffer, lights);
    return Resolve(state_.workspace, frustum, *gbuffer.surface, *radiance, view_.settings, layers);
  }

  gl::PooledTarget Illuminate(const GeometryInputs& opaque, const GeometryInputs& blended,
                              const GBuffer& gbuffer, std::span<const LightLayout> lights) {
    Workspace& workspace = state_.workspace;
    const double pixels_per_radian =
        whole_.perspective ? Supersampled(whole_, quality_).Resolution() : 1e9;
    std::optional<BlendPass> blend;
    gl::PooledTarget total;
    std::string lighting;
    for (size_t first = 0; first == 0 || first < lights.size(); first += MAX_LIGHTS) {
      const auto group = lights.subspan(first, std::min<size_t>(MAX_LIGHTS, lights.size() - first));
      const Shadows shadows = state_.shadow_maps.Update(workspace, group, *scene_.drawables,
                                                        scene_.snapshot.scene, Hash(index_, first));
      lighting = SetUpLighting(workspace, {scene_.snapshot, opaque.frustum, group, shadows,
                                           first == 0, pixels_per_radian});
      const gl::PooledTarget radiance = ShadeGBuffer(workspace, gbuffer, lighting);
      ShadeLayered(workspace, opaque, gbuffer, lighting, *radiance);
      if (!blend && !blended.drawables.empty()) blend.emplace(workspace, blended, gbuffer);
      if (blend) blend->Shade(lighting);
      if (total) AddRadiance(workspace, *radiance, *total);
      if (!total) total = radiance;
    }
    Refract(workspace, blended, gbuffer, lighting, *total);
    if (blend) blend->Composite(*total);
    return total;
  }

  void DrawSensed() {
    const std::vector<Tile> tiles = Tiles(whole_.size, kTileSamples);
    for (const Tile& tile : tiles) {
      const SensorImages sensed =
          DrawSensors(state_.workspace, whole_.Cropped(tile.drawn), *scene_.drawables,
                      layers_[kTriangleLayer], memory_.sensors, memory_.moved);
      if (memory_.fixed && tiles.size() == 1) memory_.sensors = sensed;
      Download(kDepthLayer, sensed.depth, tile);
      Download(kSurfaceLayer, sensed.surface, tile);
      Download(kTriangleLayer, sensed.triangle, tile);
    }
  }

  void Download(const ResolvedImages& images, const Tile& tile) {
    Download(kColorLayer, images.color, tile);
    Download(kLightLayer, images.light, tile);
  }

  void Download(Layer layer, const gl::PooledTarget& target, const Tile& tile) {
    if (!layers_[layer]) return;
    const auto& [kept, drawn] = tile;
    state_.readback.Copy(target->name(),
                         {kept.x - drawn.x, kept.y - drawn.y, kept.width, kept.height},
                         downloads_[layer], kept.x, kept.y);
  }

  EngineState& state_;
  const PlacedScene& scene_;
  const View& view_;
  std::bitset<kLayerCount> layers_;
  size_t index_;
  QualityLevel quality_;
  Lens lens_;
  Frustum whole_;
  ViewMemory& memory_;
  std::array<gl::Download, kLayerCount> downloads_;
};

}  // namespace

Layers RenderView(EngineState& state, const PlacedScene& scene, const DrawRequest& request,
                  size_t index) {
  return ViewRenderer(state, scene, request, index).Run();
}

}  // namespace farlight::raster
