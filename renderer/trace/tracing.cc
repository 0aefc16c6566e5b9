#include "renderer/trace/tracing.h"

#include "renderer/core/digest.h"
#include "renderer/rays/ray_camera.h"
#include "renderer/sensor/hit_images.h"
#include "renderer/trace/denoiser.h"
#include "renderer/trace/progressive_sum.h"
#include "renderer/trace/warps.h"

namespace farlight::trace {
namespace {

using Block = ProgressiveSum::Block;
using Eigen::Vector2d;
using Eigen::Vector3d;

// Calls `visit(lane, x, y, sampler)`.
template <typename Visit>
void ForEachLane(const Block& block, uint64_t key, const Visit& visit) {
  for (int i = 0; i < Block::kSide * Block::kSide; ++i) {
    if ((block.lanes >> i & 1) == 0) continue;
    const int x = block.left + i % Block::kSide;
    const int y = block.top + i / Block::kSide;
    visit(i, x, y, Sampler(key, static_cast<uint64_t>(y) << 16 | x, block.sample));
  }
}

// A thin lens: the ray starts elsewhere in the aperture, and still meets the point that is in focus.
CameraRay Defocused(const CameraRay& ray, const Lens& lens, const Focus& focus, vec2 u) {
  const vec2 at = InDisk(u) * static_cast<float>(focus.aperture / 2);
  const vec3 shift = lens.depth_is_distance() ? Basis(ToVec3(ray.direction)).Out({at, 0}) : vec3(at, 0);
  const Vector3d offset(shift.x, shift.y, shift.z);
  return {ray.origin + offset, ray.direction - offset / focus.distance};
}

ProgressiveSum::Estimator SeeThrough(const Stage& stage, const View& view) {
  return [&stage, lens = Lens(view.camera), camera = rays::RayCamera(*stage.rays, view), focus = view.camera.focus,
          key = Hash(view.settings.seed), bounces = view.settings.max_bounces](const Block& block, ProgressiveSum::Results& results) {
    rays::CameraRays exact{};
    ForEachLane(block, key, [&](int i, int x, int y, const Sampler& sampler) {
      const vec4 u = sampler.Draw(kCameraStream);
      if (const auto ray = lens.RayAt({x + (u.x - 0.5), y + (u.y - 0.5)}))
        exact.Set(i, focus.aperture > 0 ? Defocused(*ray, lens, focus, {u.z, u.w}) : *ray);
    });
    rays::Packet packet;
    camera.Place(exact, packet);
    const rays::Packet::Lanes<float> fars = packet.far;
    stage.rays->Intersect(packet);
    ForEachLane(block, key, [&](int i, int /*x*/, int /*y*/, const Sampler& sampler) {
      rays::Ray ray = packet.RayAt(i);
      ray.far = fars[i];
      results[i] = ray.far < ray.near ? PathResult() : TraceCameraRay(stage, bounces, sampler, ray, packet.HitAt(i));
    });
  };
}

// `probe(x, y)` gives a position in the stage's frame and a normal, which is zero for nothing.
template <typename Probe>
ProgressiveSum::Estimator Meter(const Stage& stage, const Settings& settings, Probe probe) {
  return [&stage, probe, key = Hash(settings.seed, 1), bounces = settings.max_bounces](const Block& block, ProgressiveSum::Results& results) {
    ForEachLane(block, key, [&](int i, int x, int y, const Sampler& sampler) {
      const auto [position, normal] = probe(x, y);
      results[i] = {vec4(normal == vec3(0) ? normal : TraceIrradiance(stage, bounces, sampler, position, normal), 1)};
    });
  };
}

// At the points and normals that the other outputs show.
ProgressiveSum::Estimator MeterHits(const Stage& stage, const Snapshot& snapshot, const View& view, const Layers& hits) {
  const Eigen::Isometry3d stage_from_camera = Eigen::Translation3d(-stage.rays->origin()) * view.world_from_camera;
  return Meter(stage, view.settings,
               [&stage, stage_from_camera, hits, normals = sensor::MakeNormals({snapshot, view, hits}),
                pixel_rays = PixelRays(Lens(view.camera))](int x, int y) {
                 const size_t i = static_cast<size_t>(y) * normals.size.width + x;
                 const uint32_t surface = hits[kSurfaceLayer].samples<uint32_t>()[i];
                 if (surface == 0) return Receiver();
                 const CameraRay ray = pixel_rays.At(x, y);
                 const float depth = hits[kDepthLayer].samples<float>()[i];
                 const vec3 n = normals.samples<vec3>()[i];
                 const vec3 normal = ToVec3((stage_from_camera.linear() * Vector3d(n.x, n.y, n.z)).eval());
                 const float lift = dot(stage.traits[surface - 1].slack, abs(normal)) + 2e-5f * depth;
                 return Receiver{ToVec3(stage_from_camera * (ray.origin + depth * ray.direction)) + normal * lift, normal};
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
    : state_(std::make_unique<State>(State{{snapshot, request.view.world_from_camera}, {}, request.view.settings.denoise})) {
  const View& view = request.view;
  const Settings& settings = view.settings;
  if (request.layers[kLightLayer]) {
    state_->parts.push_back({kLightLayer, {view.camera.size, {settings.samples, settings.noise_target, settings.denoise}, SeeThrough(state_->stage, view)}});
  }
  if (request.layers[kIrradianceLayer]) {
    state_->parts.push_back({kIrradianceLayer, {view.camera.size, {settings.samples, settings.noise_target}, MeterHits(state_->stage, snapshot, view, hits)}});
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
  if (!first.denoiser) first.denoiser = std::make_unique<Denoiser>(first.sum.Light(), first.sum.Albedo(), first.sum.Normals());
  first.denoiser->Wait(std::chrono::steady_clock::now() + std::chrono::milliseconds(25));
}

bool Tracing::done() const {
  const auto& parts = state_->parts;
  return std::all_of(parts.begin(), parts.end(), [](const State::Part& part) { return part.sum.done(); }) &&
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
  ProgressiveSum sum({std::min(count, kRow), (count + kRow - 1) / kRow}, {settings.samples},
                     Meter(stage, settings, [&](int x, int y) {
                       if (y * kRow + x >= count) return Receiver();
                       const auto& [position, normal] = points[y * kRow + x];
                       const Vector3d near = position - stage.rays->origin();
                       return Receiver{ToVec3((near + normal * (kLift + 1e-6 * near.norm())).eval()), ToVec3(normal)};
                     }));
  while (!sum.done()) {
    if (!wanted()) return {};
    sum.Advance();
  }
  const Image image = sum.Light();
  std::vector<Vector3d> values;
  for (const vec4& value : std::span(image.samples<vec4>(), points.size())) values.emplace_back(value.x, value.y, value.z);
  return values;
}

}  // namespace farlight::trace
