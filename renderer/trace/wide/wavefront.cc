// Follows a wave of paths a step at a time. Those that go on are packed together after each step,
// so the lanes and Embree's packets stay full.
#include <memory>

#include "renderer/trace/wide/camera_rays.h"
#include "renderer/trace/wide/direct_light.h"
#include "renderer/trace/wide/layered_bsdf.h"
#include "renderer/wide/flush_denormals.h"

namespace FARLIGHT_WIDE {
namespace {

constexpr int kWave = 512;
// Paths whose weight falls under this are ended by chance, and those that go on count for more.
// Where rays are cheap, a fresh path is worth more than a faint one.
constexpr float kRouletteWeight = 0.25f;
constexpr float kCheapRouletteWeight = 0.3f;
// With fewer, reading textures at one texel would show as noise.
constexpr uint32_t kSamplesToJitter = 16;
// Thin glass is no bounce, but a path must end somewhere.
constexpr int kMostSheets = 256;

class Wavefront {
 public:
  void Run(const PathJob& job, const TileWork& work, TileSums& sums) {
    job_ = &job;
    stage_ = &job.stage;
    sums_ = &sums;
    sample_bits_ = static_cast<int>(std::bit_width(job.samples - 1));
    direct_.Begin(job, sums);

    const uint32_t samples = work.end_sample - work.first_sample;
    Int pixel{};
    Int sample{};
    int lanes = 0;
    int started = 0;
    for (uint64_t bits = work.pixels; bits != 0; bits &= bits - 1) {
      const int index = std::countr_zero(bits);
      sums[index].light.w += static_cast<float>(samples);
      // A pixel's samples lie side by side, as their rays are the most alike.
      for (uint32_t done = 0; done < samples;) {
        const int count = static_cast<int>(std::min<uint32_t>(samples - done, kLanes - lanes));
        pixel = kLaneNumbers >= lanes ? index : pixel;
        sample = kLaneNumbers >= lanes
                     ? kLaneNumbers + static_cast<int>(work.first_sample + done) - lanes
                     : sample;
        done += count;
        if ((lanes += count) < kLanes) continue;
        Start(work, pixel, sample, kLaneNumbers < std::exchange(lanes, 0));
        if ((started += kLanes) % kWave == 0) Drain();
      }
    }
    if (lanes > 0) Start(work, pixel, sample, kLaneNumbers < lanes);
    Drain();
  }

 private:
  Draws Draw(const Paths& paths, Stream stream) const {
    const uint32_t number = step_ * kStreams + stream;
    if (stream == kLamps || stream == kSuns) return paths.sampler.Draw<3>(number, sample_bits_);
    const bool all =
        stream == kBounce || (stream == kCamera && job_->eye && job_->eye->focus.aperture > 0);
    return all ? paths.sampler.Draw(number, sample_bits_)
               : paths.sampler.Draw<2>(number, sample_bits_);
  }

  void Start(const TileWork& work, Int pixel, Int sample, Mask wanted) {
    const Int x = work.left + pixel % kTileSide;
    const Int y = work.top + pixel / kTileSide;
    Paths paths{.sampler = Sampler::For(job_->key, std::bit_cast<Words>(y << 16 | x),
                                        std::bit_cast<Words>(sample)),
                .pixel = pixel};
    step_ = 0;
    if (job_->eye) {
      paths.rays = CameraRays(*job_->eye, x, y, Draw(paths, kCamera), wanted);
      return next().Push(paths, wanted & (paths.rays.far > 0));
    }
    // A white matte card, whose radiance is the irradiance over pi.
    SurfacePoints cards{.front = wanted, .material = {vec3(1), 0, 1, 0}};
    ForEach(wanted, [&](int lane) {
      const Probe probe = job_->probe(x[lane], y[lane]);
      cards.position.Set(lane, probe.position);
      cards.face.Set(lane, probe.normal);
    });
    cards.normal = cards.face;
    paths.rays.direction = -cards.normal;
    paths.weight = vec3(kPi);
    paths.squeeze = 1 / kPi;
    ScatterPlain(paths, cards, 0, wanted & (dot(cards.normal, cards.normal) > 0));
  }

  void Drain() {
    for (step_ = 1; next().size() > 0 && static_cast<int>(step_) < job_->max_bounces + kMostSheets;
         ++step_) {
      const Queue<Paths, kWave>& wave = next();
      const int count = wave.size();
      queues_[filling_ ^= 1].Clear();
      for (int first = 0; first < count; first += rays::Packet::kRays) {
        rays::Packet packet;
        FillPacket(wave, first, count, packet);
        Intersect(*stage_, packet, coherent());
        for (int part = 0; part < rays::Packet::kRays && first + part < count; part += kLanes) {
          Paths paths = wave.At(first + part);
          const Mask alive = kLaneNumbers < count - first - part;
          Step(paths, ReadHits(paths, packet, part, alive), alive);
        }
      }
      if (step_ == 1) direct_.Flush();
    }
    direct_.Flush();
    next().Clear();
  }

  Queue<Paths, kWave>& next() { return queues_[filling_]; }
  bool coherent() const { return step_ == 1 && job_->eye; }

  Hits ReadHits(const Paths& paths, const rays::Packet& packet, int part, Mask alive) const {
    const Int instance = LoadLanes<Int>(&packet.instance[part]);
    const Int surface = instance != kNone ? instance : LoadLanes<Int>(&packet.geometry[part]);
    Hits hits{alive & (surface != kNone),
              surface,
              LoadLanes<Int>(&packet.triangle[part]),
              {LoadLanes(&packet.weights[0][part]), LoadLanes(&packet.weights[1][part])},
              LoadLanes(&packet.far[part])};
    // Most rays stop at their first triangle, so only the rest pay for a filter.
    const Mask from_camera = paths.bounces < 0;
    if (Any(hits.found & (stage_->all_plain ? from_camera : alive))) {
      const auto* table = reinterpret_cast<const float*>(&stage_->surfaces[0].flags);
      const auto flags = std::bit_cast<Int>(
          wide::Gather(table, (surface & hits.found) * kFieldsOf<SurfaceOf<Many>>).v);
      ForEach(hits.found & (((flags & kPlain) == 0) | (from_camera & ((flags & kOneSided) != 0))),
              [&](int lane) { Reconsider(paths, lane, packet.HitAt(part + lane), hits); });
    }
    if (!Any(hits.found)) return hits;
    const int some = std::countr_zero(Bits(hits.found));
    hits.surface = hits.found != 0 ? hits.surface : hits.surface[some];
    hits.triangle = hits.found != 0 ? hits.triangle : hits.triangle[some];
    return hits;
  }

  void Reconsider(const Paths& paths, int lane, const rays::Hit& nearest, Hits& hits) const {
    const rays::Ray ray{paths.rays.origin[lane], paths.rays.near[lane], paths.rays.direction[lane],
                        paths.rays.far[lane]};
    const auto stops = [&](const rays::Hit& hit) {
      const float chance = ChanceOfStopping(*stage_, ray, hit, paths.bounces[lane] < 0,
                                            paths.Has(kDiffused)[lane] != 0);
      if (chance == 0 || chance == 1) return chance == 1;
      // By triangle, so that the answer does not depend on the order in which they are met.
      Paths own = paths;
      own.sampler.seed ^= Mixed(Mixed(Words{} + hit.surface + 1) + hit.triangle);
      return Draw(own, kPassing).pair.x[lane] < chance;
    };
    if (stops(nearest)) return;
    const rays::Hit hit = stage_->rays->Intersect(ray, stops);
    hits.found[lane] = hit.found() ? -1 : 0;
    hits.surface[lane] = static_cast<int32_t>(hit.surface);
    hits.triangle[lane] = static_cast<int32_t>(hit.triangle);
    hits.weights.x.v[lane] = hit.weights.x;
    hits.weights.y.v[lane] = hit.weights.y;
    hits.t.v[lane] = hit.t;
  }

  void Step(Paths& paths, const Hits& hits, Mask alive) {
    direct_.MeetLights(stage_->lamps, paths, Select(hits.found, hits.t, INFINITY), alive);
    if (Any(alive & ~hits.found)) Escape(paths, alive & ~hits.found);
    if (!Any(hits.found)) return;

    // After its last bounce a path only looks for light, which may lie behind thin glass.
    const Mask shaded =
        stage_->all_plain ? hits.found & (paths.bounces < job_->max_bounces) : hits.found;
    const Mask jittered =
        job_->samples >= kSamplesToJitter ? shaded : shaded & paths.Has(kDiffused);
    const vec2 jitter =
        stage_->any_painted && Any(jittered) ? Draw(paths, kTextures).pair : vec2(0, 0);
    const SurfacePoints points =
        ReadSurfaces(*stage_, hits, paths.rays.direction, shaded, jittered, jitter);
    if (!stage_->all_plain) {
      paths.absorption =
          Select(points.Is(kSolid) & ~points.front, points.absorption, paths.absorption);
      paths.weight = paths.weight * Unabsorbed(paths, hits.t);
    }
    const Mask glows = hits.found & ((points.first_emitter != kNone) | points.Is(kUnlit)) &
                       (points.front | ~points.Is(kOneSided));
    if (Any(glows)) {
      const vec3 glow = direct_.MeetGlow(paths, hits, points.first_emitter, glows);
      Guide(paths, glow, points.normal, glows & points.Is(kUnlit));
    }
    const Mask layered = shaded & points.Is(kLayered);
    if (Any(layered)) ScatterLayered(paths, points, hits, layered);
    if (const Mask plain = shaded & ~points.Is(kUnlit | kLayered); Any(plain))
      ScatterPlain(paths, points, hits.t, plain);
  }

  [[gnu::noinline]] void ScatterPlain(Paths& paths, const SurfacePoints& points, Float distance,
                                      Mask mask) {
    const Bsdf bsdf(stage_->albedos, points.material, points.glass, points.normal,
                    -paths.rays.direction);
    Scatter(paths, points, bsdf, distance, mask);
  }

  [[gnu::noinline]] void ScatterLayered(Paths paths, SurfacePoints points, const Hits& hits,
                                        Mask mask) {
    const vec3 v = -paths.rays.direction;
    const Finish finish = ReadFinishes(*stage_, hits, v, mask, points);
    const LayeredBsdf bsdf(stage_->albedos, points.material, finish, points.glass, points.normal,
                           v);
    Scatter(paths, points, bsdf, hits.t, mask);
  }

  void Escape(Paths& paths, Mask mask) {
    direct_.MeetLights(stage_->suns, paths, INFINITY, mask);
    if (!stage_->sky.shown) {
      const Float clear = Luminance(paths.weight) * paths.squeeze;
      ForEach(mask & ~paths.Has(kReflected), [&](int lane) {
        (*sums_)[paths.pixel[lane]].light.w -=
            paths.bounces[lane] < 0 && step_ == 1 ? 1 : clear[lane];
      });
      mask &= paths.Has(kReflected);
    }
    direct_.MeetSky(paths, mask);
    AddAmbient(paths, vec3(1), mask & paths.Has(kReflected));
    Guide(paths, vec3(1), vec3(0), mask);
  }

  void AddAmbient(const Paths& paths, const vec3& albedo, Mask mask) const {
    if (stage_->ambient != glm::vec3(0))
      AddLight(*sums_, paths.pixel,
               paths.weight * albedo * vec3(stage_->ambient) * paths.undiffused, mask);
  }

  void Guide(Paths& paths, const vec3& albedo, const vec3& normal, Mask mask) const {
    if (!job_->guides) return;
    ForEach(mask & ~paths.Has(kGuided), [&](int lane) {
      PathSum& sum = (*sums_)[paths.pixel[lane]];
      sum.albedo += min(albedo[lane] * paths.weight[lane] * paths.squeeze[lane], 1.0f);
      sum.normal += normal[lane];
    });
    paths.flags |= mask & kGuided;
  }

  // Gathers the lights at points, and queues the paths that go on.
  template <typename Scatterer>
  void Scatter(Paths& paths, const SurfacePoints& points, const Scatterer& bsdf, Float distance,
               Mask mask) {
    const vec3 v = -paths.rays.direction;
    const Receivers receivers{points.Off(v), Only(points.glass.share <= 0, points.normal)};
    const Mask may_bounce = mask & (paths.bounces < job_->max_bounces);
    AddAmbient(paths, bsdf.wide_albedo(), may_bounce);
    if (job_->guides)
      Guide(paths, bsdf.albedo(), points.normal,
            mask & ((points.material.roughness > 0.15f) | (MaxOf(bsdf.wide_albedo()) > 0.05f)));
    direct_.Gather<Scatterer>({paths, points, bsdf, receivers}, may_bounce,
                              [&](Stream stream) { return Draw(paths, stream); });

    const Draws u = Draw(paths, kBounce);
    const Bsdf::Choice choice = bsdf.Sample(u);
    if (stage_->ambient != glm::vec3(0)) {
      const Float diffused = Luminance(bsdf.EvaluateWide(choice.direction)) /
                             (Luminance(choice.weight) * choice.density);
      paths.undiffused = paths.undiffused * Select(choice.density > 0, Saturate(1 - diffused), 1);
    }
    paths.weight = paths.weight * choice.weight;
    mask &= MaxOf(paths.weight) > 0;
    // Through a smooth sheet the same ray goes on, so lights are still weighed from where it began.
    const Mask straight = mask & points.glass.thin & (choice.density <= 0);
    if (Any(straight)) {
      paths.rays.near = distance * (1 + 1e-6f) + points.slack / max(dot(points.face, v), 0.01f);
      next().Push(paths, straight);
    }

    const Mask passed = dot(choice.direction, points.normal) < 0;
    const Mask crossed = passed & points.Is(kSolid);
    paths.rays = {points.Off(choice.direction), 0, choice.direction, INFINITY};
    paths.flags |= (~passed & kReflected) | (choice.wide & kDiffused);
    paths.from_normal = receivers.normal;
    // What takes no shadows has had all of its direct light.
    paths.density = Select(points.Is(kUnshadowed), min(choice.density, 1e-30f), choice.density);
    paths.squeeze = paths.squeeze * Select(crossed, Square(points.glass.eta), 1);
    paths.absorption = Select(crossed, Only(points.front, points.absorption), paths.absorption);
    const float faint = stage_->few_triangles.empty() ? kRouletteWeight : kCheapRouletteWeight;
    const Float survival = min(MaxOf(paths.weight) * paths.squeeze * (1 / faint), 1);
    paths.weight = paths.weight / survival;
    paths.bounces += 1;
    next().Push(paths, mask & ~straight & may_bounce & (u.fourth < survival));
  }

  const PathJob* job_ = nullptr;
  const Stage* stage_ = nullptr;
  TileSums* sums_ = nullptr;
  int sample_bits_ = 0;
  uint32_t step_ = 0;
  std::array<Queue<Paths, kWave>, 2> queues_;
  int filling_ = 0;
  DirectLight direct_;
};

}  // namespace

void TraceTile(const PathJob& job, const TileWork& work, TileSums& sums) {
  thread_local const auto kWavefront = std::make_unique<Wavefront>();
  const FlushDenormals flush;
  kWavefront->Run(job, work, sums);
}

}  // namespace FARLIGHT_WIDE
