#include "renderer/raster/view_renderer.h"

#include <algorithm>

#include "renderer/core/digest.h"
#include "renderer/raster/illumination.h"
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
  Rect kept;   // In the frame.
  Rect drawn;  // With the margin.
};

std::vector<Tile> Tiles(Extent size, int side) {
  std::vector<Tile> tiles;
  const Rect whole{0, 0, size.width, size.height};
  if (std::max(size.width, size.height) <= side) return {{whole, whole}};
  const int step = side - 2 * kTileMargin;
  for (int y = 0; y < size.height; y += step) {
    for (int x = 0; x < size.width; x += step) {
      const auto widened = [&](int margin) {
        const int left = std::max(x - margin, 0);
        const int top = std::max(y - margin, 0);
        return Rect{left, top, std::min(x + step + margin, size.width) - left,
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

  ViewLights LightsOf(std::vector<LightLayout>& lights) const {
    return {scene_.snapshot,
            *scene_.drawables,
            view_.settings,
            GroupLights(lights),
            whole_.perspective ? Supersampled(whole_, quality_).Resolution() : 1e9,
            index_};
  }

  void DrawTiles() {
    std::vector<LightLayout> layouts =
        LayOutLights(scene_.snapshot, {whole_, {whole_}}, *scene_.drawables, quality_);
    const ViewLights lights = LightsOf(layouts);
    const std::vector<Tile> tiles = Tiles(whole_.size, MaxSide());
    const std::optional<Screen> overview = tiles.size() > 1 ? DrawOverview(lights) : std::nullopt;
    for (const Tile& tile : tiles)
      Download(Shade(whole_.Cropped(tile.drawn), lights, layers_, tiles.size() == 1, overview),
               tile);
  }

  // Nothing, if no effect looks beyond its pixel.
  std::optional<Screen> DrawOverview(const ViewLights& lights) {
    if (!lights.has_sources() && !view_.settings.occludes() && !view_.settings.reflects() &&
        std::ranges::none_of(*scene_.drawables, Refracts))
      return std::nullopt;
    Frustum frustum = whole_;
    const int shrink = (std::max(whole_.size.width, whole_.size.height) - 1) / kTileSamples + 1;
    frustum.size = {(whole_.size.width - 1) / shrink + 1, (whole_.size.height - 1) / shrink + 1};
    const std::vector<const Drawable*> opaque = Visible(frustum)[0];
    const GeometryInputs inputs = InputsFor(frustum, opaque);
    const GBuffer gbuffer = DrawGeometry(state_.workspace, inputs, {}, {});
    Screen screen{frustum, 1, gbuffer.surface};
    Illuminate(state_.workspace, state_.shadow_maps, lights, inputs, InputsFor(frustum, {}),
               gbuffer, screen);
    return screen;
  }

  void DrawFaces() {
    const auto plan =
        state_.lenses.Get(Hash(lens_.key(), MaxSide(), quality_.lens_density), whole_.size.area(),
                          [&] { return PlanFaces(lens_, MaxSide(), quality_.lens_density); });
    Sight sight{whole_, {}, plan->least_cosine};
    for (const LensFace& face : plan->faces)
      sight.faces.push_back(PlaceFace(*plan, face, view_.camera, lens_, whole_.view_from_world));
    std::vector<LightLayout> layouts =
        LayOutLights(scene_.snapshot, sight, *scene_.drawables, quality_);
    const ViewLights lights = LightsOf(layouts);
    // A software device waits for all drawing before a download, so those come last.
    std::vector<ResolvedImages> tiles;
    for (size_t i = 0; i < plan->faces.size(); ++i) {
      const gl::PooledTarget light =
          Shade(sight.faces[i], lights, 1 << kLightLayer, false, {}).light;
      tiles.push_back(
          Warp(state_.workspace, *light, plan->faces[i].places, view_.settings, layers_));
    }
    for (size_t i = 0; i < tiles.size(); ++i)
      Download(tiles[i], {plan->faces[i].tile, plan->faces[i].tile});
  }

  // The opaque ones, and the blended ones.
  std::array<std::vector<const Drawable*>, 2> Visible(const Frustum& frustum) const {
    std::array<std::vector<const Drawable*>, 2> visible;
    for (const Drawable* drawable : Cull(frustum, *scene_.drawables))
      visible[drawable->styles->blended].push_back(drawable);
    return visible;
  }

  GeometryInputs InputsFor(const Frustum& frustum,
                           std::span<const Drawable* const> drawables) const {
    return {frustum,
            drawables,
            quality_.mesh_tolerance_px,
            {view_.settings.shading, 0.5f * static_cast<float>(quality_.supersampling + 1),
             view_.settings.tone_map == ToneMap::kDirect, quality_.supersampling > 1},
            scene_.glows};
  }

  // `whole` says that the part is all of the image, so that its G-buffer can be kept.
  ResolvedImages Shade(const Frustum& part, const ViewLights& lights,
                       std::bitset<kLayerCount> layers, bool whole,
                       const std::optional<Screen>& overview) {
    const Frustum frustum = Supersampled(part, quality_);
    const auto [opaque, blended] = Visible(frustum);
    const GBuffer gbuffer =
        DrawGeometry(state_.workspace, InputsFor(frustum, opaque), memory_.gbuffer, memory_.moved);
    if (memory_.fixed && whole) memory_.gbuffer = gbuffer;
    Screen screen = overview.value_or(Screen{frustum, quality_.supersampling, gbuffer.surface});
    const Samples samples =
        Illuminate(state_.workspace, state_.shadow_maps, lights, InputsFor(frustum, opaque),
                   InputsFor(frustum, blended), gbuffer, screen);
    return Resolve(state_.workspace, frustum, *gbuffer.surface, samples, view_.settings, layers);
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
    gl::Readback::Copy(*target, {kept.x - drawn.x, kept.y - drawn.y, kept.width, kept.height},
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
