#include "renderer/trace/path.h"

#include "renderer/rays/mesh_point.h"
#include "renderer/trace/surface_point.h"
#include "renderer/trace/visibility.h"

namespace farlight::trace {
namespace {

using rays::Hit, rays::Ray;

float Knob(const char* name, float value) { return getenv(name) ? atof(getenv(name)) : value; }

// Each surface along a path has these streams.
enum Stream { kBounce = 1, kLamps, kSuns, kSky, kTextures, kPassing, kStreams };

// Paths whose weight falls under this are ended by chance, and those that go on count for more.
const float kRouletteWeight = Knob("RW", 0.25f);
const float kShadowWeight = Knob("SW", 0.25f);
// Thin glass is no bounce, but a path must end somewhere.
constexpr int kMostSheets = 256;
// A light may lie flush with a wall.
constexpr float kFlush = 1e-4f;

// The power heuristic.
float Share(float density, float other) { return 1 / (1 + Square(other / density)); }

class Path {
 public:
  Path(const Stage& stage, int max_bounces, const Sampler& sampler)
      : stage_(stage), max_bounces_(max_bounces), sampler_(sampler) {}

  const PathResult& result() const { return result_; }

  void Follow(const Ray& ray, Hit hit) {
    ray_ = ray;
    for (;; hit = stage_.rays->Intersect(ray_)) {
      const auto stops = [&](const Hit& each) { return Stops(stage_, ray_, each, bounces_ < 0, sampler_, stream_ + kPassing); };
      if (hit.found() && (bounces_ < 0 || !stage_.traits[hit.surface].plain) && !stops(hit))
        hit = stage_.rays->Intersect(ray_, stops);
      if (bounces_ >= 0) MeetLights(stage_.lamps, hit.found() ? hit.t : INFINITY);
      if (!hit.found()) return Escape();
      if (!Arrive(hit)) return;
    }
  }

  // Gathers the lights at a point, and picks the next ray. Returns whether there is one.
  bool Scatter(const SurfacePoint& point, vec3 v) {
    const Bsdf bsdf(point.material, point.glass, point.normal, v);
    const vec4 u = sampler_.Draw(stream_ + kBounce);
    const Receiver receiver{point.Off(v), bsdf.transmits() ? vec3(0) : point.normal};
    if (bounces_ < max_bounces_) Gather(point, bsdf, receiver);
    const Bsdf::Choice choice = bsdf.Sample(u);
    Guide(point, bsdf);
    stream_ += kStreams;

    if (choice.density == 0 && point.glass.face == GlassAlbedo::kSheet && choice.weight != vec3(0)) {
      // The same ray goes on, so lights are still weighed from where it began.
      weight_ *= choice.weight;
      ambient_weight_ *= choice.weight;
      ray_.near = distance_ * (1 + 1e-6f) + point.slack / std::max(dot(point.face, v), 0.01f);
      return ++sheets_ < kMostSheets;
    }
    if (++bounces_ > max_bounces_ || choice.weight == vec3(0)) return false;
    if (ambient_weight_ != vec3(0))
      ambient_weight_ *= choice.weight - (choice.density > 0 ? bsdf.EvaluateWide(choice.direction) / choice.density : vec3(0));
    weight_ *= choice.weight;
    const bool passed = dot(choice.direction, point.normal) < 0;
    if (passed && point.glass.face != GlassAlbedo::kSheet) {
      absorption_ = point.front ? inside_ : vec3(0);
      squeeze_ *= point.front ? Square(point.glass.ior) : 1 / Square(point.glass.ior);
    }
    only_passed_ &= passed;
    diffused_ |= choice.wide;
    from_ = receiver;
    density_ = choice.density;
    ray_ = {point.Off(choice.direction), 0, choice.direction, INFINITY};

    const float survival = MaxOf(weight_) * squeeze_ / kRouletteWeight;
    if (bounces_ == 0 || survival >= 1) return true;
    weight_ /= survival;
    ambient_weight_ /= survival;
    return u.w < survival;
  }

  const Ray& ray() const { return ray_; }

 private:
  void Add(vec3 light) { result_.light += vec4(light, 0); }

  // The share of what this ray finds that is its own, and not a shadow ray's.
  float OwnShare(float light_density) const { return density_ > 0 ? Share(density_, light_density) : 1; }

  void MeetLights(const LightTree& lights, float distance) {
    lights.Along(ray_.origin, ray_.direction, [&](uint32_t index) {
      const Arrival arrival = lights[index].Meet(ray_.origin, ray_.direction);
      const float before = arrival.distance * (1 - kFlush);
      if (before <= ray_.near || before > distance) return;
      Add(weight_ * Absorbed(arrival.distance) * arrival.light * OwnShare(arrival.density * lights.Chance(from_, index)));
    });
  }

  vec3 Absorbed(float distance) const {
    return absorption_ == vec3(0) ? vec3(1) : exp(-absorption_ * (distance - ray_.near));
  }

  void Escape() {
    if (bounces_ >= 0) MeetLights(stage_.suns, INFINITY);
    if (only_passed_ && !stage_.sky.shown()) {
      result_.light.w -= Luminance(weight_) * squeeze_;
      return;
    }
    const Arrival sky = stage_.sky.Meet(ray_.direction);
    Add(weight_ * sky.light * OwnShare(sky.density));
    if (!only_passed_) Add(ambient_weight_ * stage_.ambient);
    if (!guided_) result_.albedo = vec3(1);
  }

  // Returns whether the path goes on.
  bool Arrive(const Hit& hit) {
    const Surface& surface = stage_.rays->surface(hit.surface);
    const SurfaceTraits& traits = stage_.traits[hit.surface];
    if (traits.solid && dot(stage_.rays->FrontOf(hit), ray_.direction) > 0) absorption_ = traits.absorption;
    if (absorption_ != vec3(0)) {
      weight_ *= Absorbed(hit.t);
      ambient_weight_ *= Absorbed(hit.t);
    }
    if (traits.first_emitter != Emitter::kNoSurface || surface.material.unlit != 0) MeetGlow(surface, traits, hit);
    if (surface.material.unlit != 0 || (bounces_ == max_bounces_ && traits.plain)) return false;

    vec2 jitter{};
    const bool rough = diffused_ && traits.textured;
    if (rough) jitter = sampler_.Draw(stream_ + kTextures);
    distance_ = hit.t;
    inside_ = traits.absorption;
    return Scatter(ReadSurface(stage_, ray_.direction, hit, rough ? &jitter : nullptr), -ray_.direction);
  }

  void MeetGlow(const Surface& surface, const SurfaceTraits& traits, const Hit& hit) {
    if (surface.material.double_sided == 0 && dot(stage_.rays->FrontOf(hit), ray_.direction) > 0) return;
    float light_density = 0;
    if (uint32_t index = traits.first_emitter; index != Emitter::kNoSurface && density_ > 0) {
      if (stage_.lamps[index].flat()) index += hit.triangle;
      light_density = stage_.lamps.Chance(from_, index) * stage_.lamps[index].DensityAt(*stage_.rays, ray_.origin, ray_.direction, hit);
    }
    const vec3 glow = Glow(surface, hit.triangle, hit.weights);
    Add(weight_ * glow * OwnShare(light_density));
    if (!guided_ && surface.material.unlit != 0) result_.albedo = glow;
  }

  void Gather(const SurfacePoint& point, const Bsdf& bsdf, const Receiver& receiver) {
    Add(ambient_weight_ * stage_.ambient * bsdf.wide_albedo());
    GatherFrom(stage_.lamps, kLamps, point, bsdf, receiver);
    GatherFrom(stage_.suns, kSuns, point, bsdf, receiver);
    if (!stage_.sky.sampled()) return;
    const vec4 u = sampler_.Draw(stream_ + kSky);
    const Arrival arrival = stage_.sky.Sample(u);
    // Through glass, the camera sees the background in place of a sky that is not shown.
    if (only_passed_ && !stage_.sky.shown() && dot(arrival.direction, point.normal) < 0) return;
    Connect(point, bsdf, arrival, 1, true, u.w);
  }

  void GatherFrom(const LightTree& lights, Stream stream, const SurfacePoint& point, const Bsdf& bsdf, const Receiver& receiver) {
    if (lights.empty()) return;
    const vec4 u = sampler_.Draw(stream_ + stream);
    const auto [index, chance] = lights.Pick(receiver, u.z);
    if (chance == 0) return;
    const Emitter& emitter = lights[index];
    Arrival arrival = emitter.Sample(*stage_.rays, receiver.position, u);
    if (arrival.light == vec3(0)) return;
    if (emitter.surface != Emitter::kNoSurface) {
      const Surface& surface = stage_.rays->surface(emitter.surface);
      arrival.light = Glow(surface, arrival.triangle, arrival.weights);
      if (!stage_.traits[emitter.surface].plain) arrival.light *= rays::MeshPoint(surface, arrival.triangle, arrival.weights).Opacity();
      arrival.distance -= 4 * MaxOf(stage_.traits[emitter.surface].slack);
    }
    Connect(point, bsdf, arrival, chance, emitter.casts_shadows, u.w);
  }

  void Connect(const SurfacePoint& point, const Bsdf& bsdf, const Arrival& arrival, float chance, bool shadowed, float u) {
    const bool sized = arrival.density > 0;
    auto [value, bounce_density] = bsdf.Evaluate(arrival.direction);
    // A mirror throws a point's light in one exact direction, which a diffused path never takes.
    if (!sized && diffused_ && bsdf.mirror_smooth()) value = bsdf.EvaluateWide(arrival.direction);
    const float density = sized ? chance * arrival.density : chance;
    const bool passes = dot(arrival.direction, point.normal) < 0;
    vec3 light = weight_ * value * arrival.light * ((sized && shadowed ? Share(density, bounce_density) : 1) / density);
    if (!(MaxOf(light) > 0)) return;
    if (shadowed) {
      const bool crosses = passes && point.glass.face != GlassAlbedo::kSheet;
      const Ray ray{point.Off(arrival.direction), 0, arrival.direction, arrival.distance * (1 - kFlush) - (passes ? 2 * point.slack : 0)};
      light *= Transmittance(stage_, ray, !crosses ? absorption_ : point.front ? inside_ : vec3(0), !sized);
    }
    Add(light);
    (void)u;
  }

  void Guide(const SurfacePoint& point, const Bsdf& bsdf) {
    if (guided_) return;
    result_.albedo = min(bsdf.albedo() * weight_ * squeeze_, 1.0f);
    result_.normal = point.normal;
    guided_ = point.material.roughness > 0.15f || MaxOf(bsdf.wide_albedo()) > 0.05f;
  }

  const Stage& stage_;
  int max_bounces_;
  const Sampler& sampler_;
  PathResult result_;

  Ray ray_{};
  Receiver from_;      // Where the ray began.
  float density_ = 0;  // Of its direction; 0 if no shadow ray could have taken it.
  int bounces_ = -1;   // The ray from the first surface brings direct light, and has 0.
  int sheets_ = 0;
  uint64_t stream_ = 0;
  vec3 weight_{1};
  // Ambient light stands in for light that has bounced, so it reaches only what is seen directly,
  // in mirrors or through glass.
  vec3 ambient_weight_{stage_.ambient == vec3(0) ? 0.0f : 1.0f};
  float squeeze_ = 1;  // Undoes the change of radiance inside glass, which is not a loss.
  vec3 absorption_{};  // Of what the ray is in.
  bool only_passed_ = true;  // Nothing but glass lies between the ray and the camera.
  bool diffused_ = false;
  bool guided_ = false;

  // Of the surface that the ray has reached.
  float distance_ = 0;
  vec3 inside_{};
};

// Floats can overflow on absurd scenes, and one such sample would ruin its pixel.
vec4 Finite(vec4 light) { return std::isfinite(light.x + light.y + light.z + light.w) ? light : vec4(0, 0, 0, 1); }

}  // namespace

PathResult TraceCameraRay(const Stage& stage, int max_bounces, const Sampler& sampler, Ray ray, Hit first) {
  const float stretch = length(ray.direction);
  first.t *= stretch;
  Path path(stage, max_bounces, sampler);
  path.Follow({ray.origin, ray.near * stretch, ray.direction * (1 / stretch), ray.far * stretch}, first);
  PathResult result = path.result();
  result.light = Finite(result.light);
  return result;
}

vec3 TraceIrradiance(const Stage& stage, int max_bounces, const Sampler& sampler, vec3 position, vec3 normal) {
  // White and matte, so that its radiance is the irradiance over pi.
  const SurfacePoint card{position, normal, normal, 0, true, {vec3(1), 0, 1, 0}};
  Path path(stage, max_bounces, sampler);
  if (path.Scatter(card, normal)) path.Follow(path.ray(), stage.rays->Intersect(path.ray()));
  return Finite(path.result().light) * kPi;
}

}  // namespace farlight::trace
