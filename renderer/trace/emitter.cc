#include "renderer/trace/emitter.h"

#include "renderer/rays/mesh_point.h"
#include "renderer/shading/lights.h"
#include "renderer/trace/warps.h"

namespace farlight::trace {
namespace {

// A flat emitter is sampled by area from beyond this many times its reach.
constexpr float kFarReaches = 4;
// Floats cannot sample a sliver by solid angle.
constexpr float kLeastSolidAngle = 1e-3f;

// A flat emitter's outline from nearby, as the triangles (a, b, c) and (d, b, c). A disk has that
// of its square, whose corners are then dark (Gamito 2016).
struct Outline {
  Outline(const Emitter& e, vec3 from) {
    const vec3 offset = e.centre() - from;
    if (dot(offset, offset) > Square(kFarReaches * e.Reach())) return;
    const vec3 corner = e.origin - from;
    a = normalize(corner);
    b = normalize(corner + e.edge_u);
    c = normalize(corner + e.edge_v);
    total = first = SolidAngle(a, b, c);
    if (e.shape == Emitter::kTriangle) return;
    d = normalize(corner + e.edge_u + e.edge_v);
    total += SolidAngle(d, b, c);
  }

  bool usable() const { return total > kLeastSolidAngle; }

  vec3 Sample(vec2 u) const {
    const float part = u.x * total;
    return part <= first ? InSphericalTriangle(part, u.y, a, b, c) : InSphericalTriangle(total - part, u.y, d, b, c);
  }

  vec3 a{}, b{}, c{}, d{};
  float first = 0;
  float total = 0;
};

float AreaDensity(float area, float distance, float cosine) {
  return distance * distance / std::max(area * std::abs(cosine), 1e-30f);
}

bool Faces(const Emitter& e, vec3 from) { return e.two_sided || dot(e.axis, from - e.origin) > 0; }

// Where a ray meets a flat emitter, with no density.
Arrival MeetFlat(const Emitter& e, vec3 from, vec3 direction) {
  const float distance = dot(e.axis, e.origin - from) / dot(e.axis, direction);
  const vec3 normal = cross(e.edge_u, e.edge_v);
  const vec3 across = cross(e.axis, from + direction * distance - e.origin) / dot(normal, e.axis);
  const vec2 at(dot(across, e.edge_v), -dot(across, e.edge_u));
  const bool inside = e.shape == Emitter::kDisk ? dot(at - 0.5f, at - 0.5f) <= 0.25f
                      : std::min(at.x, at.y) >= 0 && (e.shape == Emitter::kTriangle ? at.x + at.y : std::max(at.x, at.y)) <= 1;
  if (!(distance > 0) || !inside) return {};
  return {direction, distance, e.surface == Emitter::kNoSurface ? e.color : vec3(1), 0, e.triangle, at};
}

float FlatDensity(const Emitter& e, vec3 from, vec3 direction, float distance) {
  const Outline outline(e, from);
  return outline.usable() ? 1 / outline.total : AreaDensity(e.area, distance, dot(e.axis, direction));
}

Arrival SampleFlat(const Emitter& e, vec3 from, vec2 u) {
  if (!Faces(e, from)) return {};
  if (const Outline outline(e, from); outline.usable()) {
    Arrival arrival = MeetFlat(e, from, outline.Sample(u));
    arrival.density = 1 / outline.total;
    return arrival;
  }
  const vec2 at = e.shape == Emitter::kTriangle ? InTriangle(u) : e.shape == Emitter::kDisk ? InDisk(u) * 0.5f + 0.5f : u;
  const vec3 offset = e.origin + e.edge_u * at.x + e.edge_v * at.y - from;
  const float distance = length(offset);
  const vec3 direction = offset * (1 / distance);
  return {direction, distance, e.surface == Emitter::kNoSurface ? e.color : vec3(1),
          AreaDensity(e.area, distance, dot(e.axis, direction)), e.triangle, at};
}

// A point, sphere or sun, as seen from one place.
struct Round {
  Round(const Emitter& e, vec3 from) : toward(-e.axis), irradiance(e.color), sine2(e.radius * e.radius) {
    if (e.shape == Emitter::kSun) return;
    distance = std::max(length(e.origin - from), 1e-9f);
    toward = (e.origin - from) * (1 / distance);
    sine2 /= distance * distance;
    // A sphere shines outward only.
    irradiance *= sine2 > 1 ? 0 : shading::DistanceFalloff(e.attenuation, distance) * shading::ConeFalloff(e.cone_edge, -dot(toward, e.axis));
  }

  float Gap() const { return sine2 / (1 + SafeRoot(1 - sine2)); }

  Arrival Along(vec3 direction) const {
    if (sine2 < 1e-12f) return {toward, distance, irradiance};
    const vec3 aside = cross(direction, toward);
    return {direction, distance * (dot(direction, toward) - SafeRoot(sine2 - dot(aside, aside))),
            irradiance / (kPi * sine2), 1 / (2 * kPi * Gap())};
  }

  vec3 toward;
  vec3 irradiance;  // On a surface that faces it.
  float sine2;      // Of its half angle.
  float distance = 1e30f;
};

// Out of its front, and twice as long as its area.
vec3 AreaNormal(const rays::RayScene::Placement& placement, const rays::MeshPoint& point) {
  const vec3 first = ToVec3(point.corner(0).position);
  const vec3 normal = cross(placement.linear * (ToVec3(point.corner(1).position) - first),
                            placement.linear * (ToVec3(point.corner(2).position) - first));
  return placement.mirrored ? -normal : normal;
}

// 0 if that side does not count.
float MeshDensity(const Emitter& e, vec3 area_normal, uint32_t triangle, vec3 direction, float distance) {
  const float facing = -dot(area_normal, direction);
  return facing > 0 || e.two_sided ? e.triangles->Chance(triangle) * AreaDensity(0.5f, distance, facing) : 0;
}

Arrival SampleMesh(const Emitter& e, const rays::RayScene& scene, vec3 from, vec2 u) {
  const uint32_t triangle = e.triangles->Pick(u.x);
  const vec2 weights = InTriangle({u.y, u.x});
  const rays::MeshPoint point(scene.surface(e.surface), triangle, weights);
  const rays::RayScene::Placement& placement = scene.placement(e.surface);
  const vec3 offset = placement.linear * point.position() + placement.offset - from;
  const float distance = length(offset);
  const vec3 direction = offset * (1 / distance);
  const float density = MeshDensity(e, AreaNormal(placement, point), triangle, direction, distance);
  return {direction, distance, vec3(density > 0 ? 1 : 0), density, triangle, weights};
}

}  // namespace

float Emitter::Reach() const {
  if (!flat()) return radius;
  const vec3 first = origin - centre();
  return std::sqrt(std::max({dot(first, first), dot(first + edge_u, first + edge_u), dot(first + edge_v, first + edge_v)}));
}

Arrival Emitter::Sample(const rays::RayScene& scene, vec3 from, vec2 u) const {
  if (flat()) return SampleFlat(*this, from, u);
  if (shape == kMesh) return SampleMesh(*this, scene, from, u);
  const Round round(*this, from);
  return round.Along(radius > 0 ? Basis(round.toward).Out(InCone(u, round.Gap())) : round.toward);
}

Arrival Emitter::Meet(vec3 from, vec3 direction) const {
  if (flat()) {
    Arrival arrival = Faces(*this, from) ? MeetFlat(*this, from, direction) : Arrival();
    if (arrival.distance > 0) arrival.density = FlatDensity(*this, from, direction, arrival.distance);
    return arrival;
  }
  const Round round(*this, from);
  const vec3 aside = cross(direction, round.toward);
  const bool meets = round.sine2 >= 1e-12f && dot(direction, round.toward) > 0 && dot(aside, aside) <= round.sine2;
  return meets ? round.Along(direction) : Arrival();
}

float Emitter::DensityAt(const rays::RayScene& scene, vec3 from, vec3 direction, const rays::Hit& hit) const {
  if (flat()) return Faces(*this, from) ? FlatDensity(*this, from, direction, hit.t) : 0;
  const rays::MeshPoint point(scene.surface(surface), hit.triangle, hit.weights);
  return MeshDensity(*this, AreaNormal(scene.placement(surface), point), hit.triangle, direction, hit.t);
}

}  // namespace farlight::trace
