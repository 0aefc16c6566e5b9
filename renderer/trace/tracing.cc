#include "renderer/trace/tracing.h"

#include "renderer/core/digest.h"
#include "renderer/sensor/hit_images.h"
#include "renderer/trace/denoiser.h"
#include "renderer/trace/progressive_sum.h"

namespace farlight::trace {
namespace {

using Eigen::Vector3d;

PathJob JobFor(const Stage& stage, const Settings& settings) {
  return {stage, static_cast<uint32_t>(Hash(settings.seed)), settings.samples,
          settings.max_bounces};
}

PathJob SeeThrough(const Stage& stage, const View& view) {
  const auto axis = [&](int index) { return ToVec3(view.world_from_camera.linear().col(index)); };
  PathJob job = JobFor(stage, view.settings);
  job.guides = view.settings.denoise;
  job.eye = {Lens(view.camera),
             {axis(0), axis(1), axis(2)},
             ToVec3((view.world_from_camera.translation() - stage.rays->origin()).eval()),
             static_cast<float>(view.camera.near),
             static_cast<float>(view.camera.far),
             view.camera.focus};
  return job;
}

PathJob Meter(const Stage& stage, const Settings& settings, std::function<Probe(int, int)> probe) {
  PathJob job = JobFor(stage, settings);
  job.probe = std::move(probe);
  return job;
}

// At the points and normals that the other outputs show.
PathJob MeterHits(const Stage& stage, const Snapshot& snapshot, const View& view,
                  const Layers& hits) {
  const Eigen::Isometry3d stage_from_camera =
      Eigen::Translation3d(-stage.rays->origin()) * view.world_from_camera;
  return Meter(
      stage, view.settings,
      [&stage, stage_from_camera, hits, normals = sensor::MakeNormals({snapshot, view, hits}),
       pixel_rays = PixelRays(Lens(view.camera))](int x, int y) {
        const size_t i = static_cast<size_t>(y) * normals.size.width + x;
        const uint32_t surface = hits[kSurfaceLayer].samples<uint32_t>()[i];
        if (surface == 0) return Probe();
        const CameraRay ray = pixel_rays.At(x, y);
        const float depth = hits[kDepthLayer].samples<float>()[i];
        const vec3 n = normals.samples<vec3>()[i];
        const vec3 normal = ToVec3((stage_from_camera.linear() * Vector3d(n.x, n.y, n.z)).eval());
        const float lift = dot(stage.surfaces[surface - 1].slack, abs(normal)) + 2e-5f * depth;
        return Probe{
            ToVec3(stage_from_camera * (ray.origin + depth * ray.direction)) + normal * lift,
            normal};
      });
}

}  // namespace

struct Tracing::State {
  struct Part {
    Layer layer;
    ProgressiveSum sum;
    std::unique_ptr<Denoiser> denoiser;
  };

  Stage stage;
  std::vector<Part> parts;
  bool denoise;
};

Tracing::Tracing(const Snapshot& snapshot, const DrawRequest& request, const Layers& hits)
    : state_(std::make_unique<State>(
          State{{snapshot, request.view.world_from_camera}, {}, request.view.settings.denoise})) {
  const View& view = request.view;
  const Settings& settings = view.settings;
  if (request.layers[kLightLayer]) {
    state_->parts.push_back(
        {kLightLayer, {view.camera.size, SeeThrough(state_->stage, view), settings.noise_target}});
  }
  if (request.layers[kIrradianceLayer]) {
    state_->parts.push_back({kIrradianceLayer,
                             {view.camera.size, MeterHits(state_->stage, snapshot, view, hits),
                              settings.noise_target}});
  }
  state_->denoise &= request.layers[kLightLayer];
}

Tracing::Tracing(Tracing&&) noexcept = default;
Tracing::~Tracing() = default;

void Tracing::Advance() {
  for (State::Part& part : state_->parts) {
    if (!part.sum.done()) part.sum.Advance();
  }
  State::Part& first = state_->parts.front();
  if (!state_->denoise || !first.sum.done()) return;
  if (!first.denoiser)
    first.denoiser =
        std::make_unique<Denoiser>(first.sum.Light(), first.sum.Albedo(), first.sum.Normals());
  first.denoiser->Wait(std::chrono::steady_clock::now() + std::chrono::milliseconds(25));
}

bool Tracing::done() const {
  const auto& parts = state_->parts;
  return std::all_of(parts.begin(), parts.end(),
                     [](const State::Part& part) { return part.sum.done(); }) &&
         (!state_->denoise || (parts.front().denoiser && parts.front().denoiser->result().pixels));
}

double Tracing::progress() const {
  double sum = 0;
  for (const State::Part& part : state_->parts) sum += part.sum.progress();
  return done() ? 1 : std::min(sum / static_cast<double>(state_->parts.size()), 0.99);
}

double Tracing::samples() const { return state_->parts.front().sum.samples(); }

void Tracing::Show(Layers& layers) const {
  for (const auto& [layer, sum, denoiser] : state_->parts)
    layers[layer] = denoiser && denoiser->result().pixels ? denoiser->result() : sum.Light();
}

std::vector<Vector3d> Measure(const Snapshot& snapshot, std::span<const MeterPoint> points,
                              const Settings& settings, const std::function<bool()>& wanted) {
  // A meter may lie right on a surface.
  constexpr double kLift = 1e-4;
  constexpr int kRow = 256;
  Snapshot lit = snapshot;
  // With no camera there is no headlamp.
  if (!lit.environment) lit.environment = {.intensity = 0};
  const Stage stage(lit, Eigen::Isometry3d(Eigen::Translation3d(points.front().position)));
  const int count = static_cast<int>(points.size());
  ProgressiveSum sum({std::min(count, kRow), (count + kRow - 1) / kRow},
                     Meter(stage, settings,
                           [&](int x, int y) {
                             if (y * kRow + x >= count) return Probe();
                             const auto& [position, normal] = points[y * kRow + x];
                             const Vector3d near = position - stage.rays->origin();
                             return Probe{
                                 ToVec3((near + normal * (kLift + 1e-6 * near.norm())).eval()),
                                 ToVec3(normal)};
                           }),
                     0);
  while (!sum.done()) {
    if (!wanted()) return {};
    sum.Advance();
  }
  const Image image = sum.Light();
  std::vector<Vector3d> values;
  for (const vec4& value : std::span(image.samples<vec4>(), points.size()))
    values.emplace_back(value.x, value.y, value.z);
  return values;
}

}  // namespace farlight::trace
