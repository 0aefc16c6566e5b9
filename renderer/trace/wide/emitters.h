// Directions toward emitters: evenly by solid angle, or by area where one is so far away that the
// two hardly differ.
#pragma once

#include "renderer/trace/emitter.h"
#include "renderer/trace/wide/records.h"
#include "renderer/trace/wide/warps.h"

namespace FARLIGHT_WIDE {

using Emitters = EmitterOf<Many>;

/// Where light reaches a point from.
struct Arrival {
  vec3 direction;
  Float distance;
  vec3 light;     ///< Radiance; or, from an emitter with no size, irradiance. Zero for nothing.
  Float density;  ///< For each steradian. 0 if the emitter has no size.
  vec2 at;        ///< u and v on a flat emitter.
};

/// A rectangle, disk or triangle, as seen from one place.
class Flat {
 public:
  Flat(const Emitters& e, const vec3& from, Mask wanted)
      : e_(e),
        corner_(e.origin - from),
        faces_(((e.flags & kTwoSided) != 0) | (dot(e.axis, corner_) < 0)) {
    near_ = wanted & faces_ & (dot(e.centre - from, e.centre - from) < Square(e.near));
    if (!Any(near_)) return;
    // Its outline is the triangles (a, b, c) and (d, b, c). A disk has that of its square, whose
    // corners are then dark (Gamito 2016).
    a_ = normalize(corner_);
    b_ = normalize(corner_ + e.edge_u);
    c_ = normalize(corner_ + e.edge_v);
    d_ = a_;
    total_ = first_ = SolidAngle(a_, b_, c_);
    if (Any(near_ & (e.shape != kTriangle))) {
      d_ = normalize(corner_ + e.edge_u + e.edge_v);
      total_ = total_ + Select(e.shape == kTriangle, 0, SolidAngle(d_, b_, c_));
    }
    // Floats cannot sample a sliver by solid angle.
    near_ &= total_ > 1e-3f;
  }

  Float DensityOf(const vec3& direction, Float distance) const {
    const Float by_area = distance * distance / max(e_.area * abs(dot(e_.axis, direction)), 1e-30f);
    return Select(faces_, Select(near_, 1 / total_, by_area), 0);
  }

  Arrival Meet(const vec3& direction) const {
    const Float distance = dot(e_.axis, corner_) / dot(e_.axis, direction);
    const vec3 across =
        cross(e_.axis, direction * distance - corner_) / dot(cross(e_.edge_u, e_.edge_v), e_.axis);
    const vec2 at(dot(across, e_.edge_v), -dot(across, e_.edge_u));
    const Float extent =
        Select(e_.shape == kTriangle, at.x + at.y,
               Select(e_.shape == kDisk, 4 * (Square(at.x - 0.5f) + Square(at.y - 0.5f)),
                      max(at.x, at.y)));
    const Mask meets = faces_ & (distance > 0) & (at.x >= 0) & (at.y >= 0) & (extent <= 1);
    return {direction, distance, Only(meets, e_.color), DensityOf(direction, distance), at};
  }

  Arrival Sample(vec2 u) const {
    vec2 at = Select(e_.shape == kTriangle, InTriangle(u), u);
    if (Any(e_.shape == kDisk)) {
      const vec2 round = InDisk(u) * 0.5f;
      at = Select(e_.shape == kDisk, vec2(round.x + 0.5f, round.y + 0.5f), at);
    }
    const vec3 offset = corner_ + e_.edge_u * at.x + e_.edge_v * at.y;
    const Float distance = length(offset);
    const vec3 direction = offset / distance;
    const Arrival far{direction, distance, Only(faces_, e_.color), DensityOf(direction, distance),
                      at};
    if (!Any(near_)) return far;
    const Float part = u.x * total_;
    const Mask second = part > first_;
    return Select(near_,
                  Meet(InSphericalTriangle(Select(second, total_ - part, part), u.y,
                                           Select(second, d_, a_), b_, c_)),
                  far);
  }

 private:
  const Emitters& e_;
  vec3 corner_;
  Mask faces_;
  Mask near_;
  vec3 a_, b_, c_, d_;  // Set only if any is near.
  Float first_ = 1;
  Float total_ = 1;
};

/// A ball or a sun, as seen from one place.
class Round {
 public:
  Round(const Emitters& e, const vec3& from) {
    const Mask sun = e.shape == kSun;
    const Float distance = max(length(e.centre - from), 1e-9f);
    toward_ = Select(sun, -e.axis, (e.centre - from) / distance);
    distance_ = Select(sun, kFarAway, distance);
    sine2_ = Square(Select(sun, e.radius, e.radius / distance));
    // A ball shines outward only.
    const Float falloff = DistanceFalloff(e.attenuation, distance) *
                          RangeFalloff(e.inverse_range, distance) *
                          ConeFalloff(e.cone_edge, -dot(toward_, e.axis));
    irradiance_ = e.color * Select(sun, 1, Select(sine2_ > 1, 0, falloff));
    sized_ = sine2_ >= 1e-12f;
  }

  Arrival Sample(vec2 u) const {
    if (!Any(sized_)) return {toward_, distance_, irradiance_, 0, {0, 0}};
    return Along(Basis(toward_).Out(InCone(u, Gap())));
  }

  Arrival Meet(const vec3& direction) const {
    const vec3 aside = cross(direction, toward_);
    Arrival arrival = Along(direction);
    arrival.light =
        Only(sized_ & (dot(direction, toward_) > 0) & (dot(aside, aside) <= sine2_), arrival.light);
    return arrival;
  }

 private:
  Float Gap() const { return sine2_ / (1 + SafeRoot(1 - sine2_)); }

  Arrival Along(const vec3& direction) const {
    const vec3 aside = cross(direction, toward_);
    return {direction,
            distance_ * (dot(direction, toward_) - SafeRoot(sine2_ - dot(aside, aside))),
            irradiance_ / Select(sized_, kPi * sine2_, 1),
            Select(sized_, 1 / (2 * kPi * Gap()), 0),
            {0, 0}};
  }

  vec3 toward_;
  Float distance_;
  Float sine2_;      // Of its half angle.
  vec3 irradiance_;  // On a surface that faces it.
  Mask sized_;
};

/// @pre No wanted lane holds a whole mesh.
inline Arrival SampleEmitters(const Emitters& e, const vec3& from, vec2 u, Mask wanted) {
  const Mask flat = e.shape >= kRectangle;
  if (!Any(wanted & flat)) return Round(e, from).Sample(u);
  const Arrival arrival = Flat(e, from, wanted & flat).Sample(u);
  return Any(wanted & ~flat) ? Select(flat, arrival, Round(e, from).Sample(u)) : arrival;
}

}  // namespace FARLIGHT_WIDE
