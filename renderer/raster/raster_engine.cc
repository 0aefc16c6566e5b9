#include "renderer/raster/raster_engine.h"

#include <algorithm>
#include <optional>

#include "renderer/core/digest.h"
#include "renderer/gl/device.h"
#include "renderer/gl/readback.h"
#include "renderer/raster/blend_pass.h"
#include "renderer/raster/geometry_pass.h"
#include "renderer/raster/lighting_pass.h"
#include "renderer/raster/lighting_setup.h"
#include "renderer/raster/resolve_pass.h"
#include "renderer/raster/sensor_pass.h"

namespace farlight::raster {
namespace {

// Larger frames are drawn in tiles, which bounds the memory of the targets.
constexpr int kTileSamples = 2048;
// Tiles overlap by as far as edge smoothing looks.
constexpr int kTileMargin = 16;
constexpr size_t kIdleTargetPixels = 48 << 20;
constexpr size_t kIdleReadbackBytes = 256 << 20;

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

class Pending : public PendingFrames {
 public:
  explicit Pending(std::vector<FrameImages> frames) : frames_(std::move(frames)) {}

  std::vector<FrameImages> Finish() override {
    fence_.Wait();
    return std::move(frames_);
  }

 private:
  std::vector<FrameImages> frames_;
  gl::Fence fence_;
};

// What all the tiles of a view share.
struct ViewJob {
  const Snapshot& snapshot;
  std::span<const Drawable> drawables;
  bool glows;
  const View& view;
  size_t index;
  std::vector<LightLayout> lights;
};

class RasterEngine : public Engine {
 public:
  DeviceInfo device() const override {
    return {device_.renderer(), device_.version(), device_.gpu()};
  }

  std::unique_ptr<PendingFrames> Submit(const Snapshot& snapshot,
                                        std::span<const View> views) override try {
    const auto& styles = styles_.Get(snapshot.contents, StyleSurfaces);
    const std::vector<Drawable> drawables = PlaceSurfaces(snapshot, styles);
    const bool glows = std::any_of(styles.begin(), styles.end(), [](const SurfaceStyles& style) {
      return style.glows && !style.blended;
    });
    shadow_maps_.BeginFrame();
    std::vector<FrameImages> frames;
    for (size_t i = 0; i < views.size(); ++i)
      frames.push_back(DrawView({snapshot, drawables, glows, views[i], i, {}}));
    auto pending = std::make_unique<Pending>(std::move(frames));
    gl::CheckErrors();
    CollectGarbage();
    return pending;
  } catch (...) {
    // A shadow map may be listed but not drawn.
    shadow_maps_ = {};
    throw;
  }

  void CollectGarbage() override {
    styles_.Sweep();
    workspace_.assets.Sweep();
    const bool idle = styles_.empty();
    if (idle) shadow_maps_ = {};
    shadow_maps_.Trim();
    workspace_.targets.Trim(idle ? 0 : kIdleTargetPixels);
    readback_.Trim(idle ? 0 : kIdleReadbackBytes);
  }

  void DropCaches() override {
    styles_ = {};
    workspace_.assets = {};
    CollectGarbage();
  }

 private:
  FrameImages DrawView(ViewJob job) {
    const View& view = job.view;
    const Frustum whole = CameraFrustum(view.camera, view.world_from_camera);
    const QualityLevel quality = LevelOf(view.settings.quality);
    const bool shaded = view.outputs[kColor] || view.outputs[kRadiance];
    if (shaded) job.lights = LayOutLights(job.snapshot, whole, Cull(whole, job.drawables), quality);

    std::array<gl::Download, kOutputCount> downloads;
    FrameImages images;
    for (int output = 0; output < kOutputCount; ++output) {
      if (!view.outputs[output]) continue;
      downloads[output] = readback_.Allocate(whole.size, kOutputTraits[output].pixel_format);
      images[output] = downloads[output].image;
    }
    const auto download = [&](Output output, const gl::PooledTarget& target, const Tile& tile) {
      if (!view.outputs[output]) return;
      const auto& [kept, drawn] = tile;
      readback_.Copy(target->name(), {kept.x - drawn.x, kept.y - drawn.y, kept.width, kept.height},
                     downloads[output], kept.x, kept.y);
    };
    if (shaded) {
      for (const Tile& tile : Tiles(whole.size, kTileSamples / quality.supersampling)) {
        const ResolvedImages resolved = DrawColor(job, whole.Cropped(tile.drawn), quality);
        download(kColor, resolved.color, tile);
        download(kRadiance, resolved.radiance, tile);
      }
    }
    if (view.outputs[kDepth] || view.outputs[kLabel]) {
      for (const Tile& tile : Tiles(whole.size, kTileSamples)) {
        const Frustum frustum = whole.Cropped(tile.drawn);
        const SensorImages sensed =
            DrawSensors(workspace_, frustum, Cull(frustum, job.drawables), view.camera);
        download(kDepth, sensed.depth, tile);
        download(kLabel, sensed.label, tile);
      }
    }
    return images;
  }

  ResolvedImages DrawColor(const ViewJob& job, Frustum frustum, const QualityLevel& quality) {
    frustum.size = {frustum.size.width * quality.supersampling,
                    frustum.size.height * quality.supersampling};
    std::vector<const Drawable*> opaque;
    std::vector<const Drawable*> blended;
    for (const Drawable* drawable : Cull(frustum, job.drawables)) {
      (drawable->styles->blended ? blended : opaque).push_back(drawable);
    }
    const GBuffer gbuffer =
        DrawGeometry(workspace_, frustum, opaque, quality.mesh_tolerance_px, job.glows);

    std::optional<BlendPass> blend;
    gl::PooledTarget total;
    for (size_t first = 0; first == 0 || first < job.lights.size(); first += MAX_LIGHTS) {
      const auto lights =
          std::span(job.lights)
              .subspan(first, std::min<size_t>(MAX_LIGHTS, job.lights.size() - first));
      const Shadows shadows = shadow_maps_.Update(workspace_, lights, job.drawables,
                                                  job.snapshot.scene, Hash(job.index, first));
      const std::string lighting =
          SetUpLighting(workspace_, {job.snapshot, frustum, lights, shadows, quality, first == 0});
      const gl::PooledTarget radiance = ShadeGBuffer(workspace_, gbuffer, lighting);
      if (!blend && !blended.empty())
        blend.emplace(workspace_, frustum, blended, gbuffer, quality.mesh_tolerance_px);
      if (blend) blend->Composite(lighting, *radiance);
      if (total) AddRadiance(workspace_, *radiance, *total);
      if (!total) total = radiance;
    }
    return Resolve(workspace_, frustum, gbuffer, *total, job.view);
  }

  gl::Device device_;  // First, so that it outlives every GL object.
  Workspace workspace_;
  gl::Readback readback_;
  DerivedCache<Contents, std::vector<SurfaceStyles>> styles_;
  ShadowMaps shadow_maps_;
};

}  // namespace
}  // namespace farlight::raster

namespace farlight {

std::unique_ptr<Engine> MakeRasterEngine() { return std::make_unique<raster::RasterEngine>(); }

}  // namespace farlight
