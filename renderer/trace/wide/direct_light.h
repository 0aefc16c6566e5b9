// The two ways that a path finds light, weighed against each other (Veach 1997): a shadow ray that
// is aimed at it, and the path's own ray that happens to meet it.
#pragma once

#include "renderer/rays/mesh_point.h"
#include "renderer/trace/scene_emitters.h"
#include "renderer/trace/wide/light_choice.h"
#include "renderer/trace/wide/shadow_rays.h"
#include "renderer/trace/wide/sky_light.h"
#include "renderer/trace/wide/surface_points.h"

namespace FARLIGHT_WIDE {

/// What is left of light that has come along a path's ray from this distance.
inline vec3 Unabsorbed(const Paths& paths, Float distance) {
  vec3 left(1);
  ForEach(MaxOf(paths.absorption) > 0, [&](int lane) {
    left.Set(lane, exp(-paths.absorption[lane] * (distance[lane] - paths.rays.near[lane])));
  });
  return left;
}

class DirectLight {
 public:
  void Begin(const PathJob& job, TileSums& sums) {
    stage_ = &job.stage;
    sums_ = &sums;
  }

  /// The lights that rays pass before `distance`.
  void MeetLights(const LightTree& tree, const Paths& paths, Float distance, Mask wanted) const {
    const Rays& rays = paths.rays;
    ForLightsAlong(tree, rays.origin, rays.direction, wanted & (paths.bounces >= 0),
                   [&](int index, Mask mask) {
                     const Emitters e = Spread(tree.emitters[index]);
                     const Arrival arrival = tree.emitters[index].shape >= kRectangle
                                                 ? Flat(e, rays.origin, mask).Meet(rays.direction)
                                                 : Round(e, rays.origin).Meet(rays.direction);
                     const Float before = arrival.distance * (1 - kFlush);
                     mask &=
                         (MaxOf(arrival.light) > 0) & (before > rays.near) & (before <= distance);
                     if (!Any(mask)) return;
                     const Float chance =
                         ChanceOfLight(tree, {rays.origin, paths.from_normal}, mask, Int{} + index);
                     AddMet(paths,
                            arrival.light * Unabsorbed(paths, arrival.distance) *
                                ProfileShares(e, rays.origin, mask),
                            arrival.density * chance, mask);
                   });
  }

  void MeetSky(const Paths& paths, Mask mask) const {
    const Arrival sky = wide::MeetSky(stage_->sky, paths.rays.direction);
    AddMet(paths, sky.light, sky.density, mask);
  }

  /// Returns the glow.
  vec3 MeetGlow(const Paths& paths, const Hits& hits, Int first_emitter, Mask mask) const {
    vec3 glow(0);
    ForEach(mask, [&](int lane) {
      glow.Set(lane, Glow(stage_->rays->surface(hits.surface[lane]), hits.triangle[lane],
                          hits.weights[lane]));
    });
    Float density = 0;
    if (const Mask rival = mask & (first_emitter != kNone) & (paths.density > 0); Any(rival)) {
      const LightTree& tree = stage_->lamps;
      Int index = first_emitter & rival;
      ForEach(rival, [&](int lane) {
        index[lane] += tree.emitters[index[lane]].shape == kMesh ? 0 : hits.triangle[lane];
      });
      const Emitters e = LoadEmitters(tree, index, rival, [&](int lane, const Emitter& /*mesh*/) {
        return hits.triangle[lane];
      });
      density =
          Select(rival,
                 ChanceOfLight(tree, {paths.rays.origin, paths.from_normal}, rival, index) *
                     Flat(e, paths.rays.origin, rival).DensityOf(paths.rays.direction, hits.t),
                 0);
    }
    AddMet(paths, glow, density, mask);
    return glow;
  }

  /// The surfaces that paths have reached.
  template <typename Scatterer>
  struct Site {
    const Paths& paths;
    const SurfacePoints& points;
    const Scatterer& bsdf;
    Receivers receivers;
  };

  /// `draw(stream)` gives the paths' random numbers.
  template <typename Scatterer, typename Draw>
  void Gather(const Site<Scatterer>& site, Mask wanted, const Draw& draw) {
    if (!stage_->lamps.nodes.empty())
      GatherFrom(stage_->lamps, site, wanted, draw(kLamps), queues_[0]);
    if (!stage_->suns.nodes.empty())
      GatherFrom(stage_->suns, site, wanted, draw(kSuns), queues_[1]);
    if (stage_->sky.table == nullptr) return;
    const Arrival arrival = SampleSky(stage_->sky, draw(kSky).pair);
    // Through glass, the camera sees the background in place of a sky that is not shown.
    if (!stage_->sky.shown)
      wanted &= site.paths.Has(kReflected) | (dot(arrival.direction, site.points.normal) > 0);
    Connect(site, arrival, 1, wanted, wanted, queues_[2]);
  }

  /// Casts the shadow rays that are waiting.
  void Flush() {
    for (ShadowRays& queue : queues_) queue.Cast(*stage_, *sums_);
  }

 private:
  // A light may lie flush with a wall.
  static constexpr float kFlush = 1e-4f;

  // The power heuristic.
  static Float Share(Float density, Float other) { return 1 / (1 + Square(other / density)); }

  void AddMet(const Paths& paths, const vec3& light, Float shadow_density, Mask mask) const {
    AddLight(
        *sums_, paths.pixel,
        paths.weight * light * Select(paths.density > 0, Share(paths.density, shadow_density), 1),
        mask);
  }

  Float ProfileShares(const Emitters& e, const vec3& lit, Mask wanted) const {
    Float shares = 1;
    ForEach(wanted & ((e.flags & kProfiled) != 0), [&](int lane) {
      const glm::mat3 frame(e.edge_u[lane], cross(e.axis[lane], e.edge_u[lane]), e.axis[lane]);
      shares.v[lane] =
          stage_->profiles[e.triangle[lane]]->ShareToward((lit[lane] - e.centre[lane]) * frame);
    });
    return shares;
  }

  // Of a whole mesh, it loads the triangle that `triangle(lane, mesh)` names.
  template <typename Triangle>
  Emitters LoadEmitters(const LightTree& tree, Int index, Mask wanted,
                        const Triangle& triangle) const {
    const Emitters e = LoadRecords(tree.emitters.data(), index);
    if (!Any(wanted & (e.shape == kMesh))) return e;
    std::array<Emitter, kLanes> each{};
    ForEach(wanted, [&](int lane) {
      const Emitter& whole = tree.emitters[index[lane]];
      each[lane] = whole.shape == kMesh
                       ? TriangleOfMesh(*stage_->rays, whole, triangle(lane, whole))
                       : whole;
    });
    return LoadRecords(each.data(), kLaneNumbers);
  }

  template <typename Scatterer>
  void GatherFrom(const LightTree& tree, const Site<Scatterer>& site, Mask wanted, Draws u,
                  ShadowRays& queue) {
    const LightChoice choice = PickLight(tree, site.receivers, wanted, u.third);
    wanted &= choice.chance > 0;
    if (!Any(wanted)) return;
    const Emitters e =
        LoadEmitters(tree, choice.emitter, wanted, [&](int lane, const Emitter& mesh) {
          float number = u.pair.y[lane];
          const uint32_t triangle = PickTriangle(*stage_->rays, mesh, number);
          u.pair.y.v[lane] = number;
          return triangle;
        });
    Arrival arrival = SampleEmitters(e, site.receivers.position, u.pair, wanted);
    arrival.light = arrival.light * ProfileShares(e, site.receivers.position, wanted);
    wanted &= MaxOf(arrival.light) > 0;
    ForEach(wanted & ((e.flags & kVaries) != 0), [&](int lane) {
      const Surface& surface = stage_->rays->surface(e.surface[lane]);
      arrival.light.Set(lane,
                        Glow(surface, e.triangle[lane], arrival.at[lane]) *
                            rays::MeshPoint(surface, e.triangle[lane], arrival.at[lane]).Opacity());
    });
    arrival.distance = arrival.distance - e.margin;
    Connect(site, arrival, choice.chance, wanted, (e.flags & kCastsShadows) != 0, queue);
  }

  template <typename Scatterer>
  [[gnu::noinline]] void Connect(const Site<Scatterer>& site, const Arrival& arrival, Float chance,
                                 Mask wanted, Mask shadowed, ShadowRays& queue) {
    const auto& [paths, points, bsdf, receivers] = site;
    shadowed &= ~points.Is(kUnshadowed);
    const Mask sized = arrival.density > 0;
    Bsdf::Value at = bsdf.Evaluate(arrival.direction);
    // A mirror throws a point's light in one exact direction, which a diffused path never takes.
    if (const Mask dull = wanted & ~sized & paths.Has(kDiffused) & bsdf.mirror_smooth(); Any(dull))
      at.value = Select(dull, bsdf.EvaluateWide(arrival.direction), at.value);
    const Float density = chance * Select(sized, arrival.density, 1);
    const vec3 light = paths.weight * at.value * arrival.light *
                       (Select(sized & shadowed, Share(density, at.density), 1) / density);
    wanted &= MaxOf(light) > 0;
    AddLight(*sums_, paths.pixel, light, wanted & ~shadowed);

    const Mask passes = dot(arrival.direction, points.normal) < 0;
    const Float far = max(arrival.distance * (1 - kFlush) - Select(passes, 2 * points.slack, 0), 0);
    queue.Add(*stage_,
              {{points.Off(arrival.direction), 0, arrival.direction, far},
               light,
               paths.pixel,
               ~sized,
               Select(passes & points.Is(kSolid), Only(points.front, points.absorption),
                      paths.absorption)},
              wanted & shadowed, *sums_);
  }

  const Stage* stage_ = nullptr;
  TileSums* sums_ = nullptr;
  std::array<ShadowRays, 3> queues_;  // Rays to one kind of light run more alike.
};

}  // namespace FARLIGHT_WIDE
