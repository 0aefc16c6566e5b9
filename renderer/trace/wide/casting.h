// Casts packets of rays, through Embree or, in a scene of few triangles, at each in turn.
#pragma once

#include "renderer/trace/stage.h"
#include "renderer/trace/wide/records.h"

namespace FARLIGHT_WIDE {

/// Some lanes of a packet.
class PacketPart {
 public:
  PacketPart(const rays::Packet& packet, int part)
      : far(LoadLanes(&packet.far[part])),
        origin_(Load(packet.origin, part)),
        direction_(Load(packet.direction, part)),
        near_(LoadLanes(&packet.near[part])) {}

  /// Where each ray meets the triangle's plane.
  Float DistanceTo(const FlatTriangle& flat) const {
    return -(dot(vec3(flat.gradients[0]), origin_) + flat.offsets[0]) /
           dot(vec3(flat.gradients[0]), direction_);
  }

  Mask Reaches(Float t) const { return (t > near_) & (t <= far); }

  template <typename T>
  vec2 WeightsAt(const FlatTriangleOf<T>& flat, Float t) const {
    const vec3 point = origin_ + direction_ * t;
    return {dot(vec3(flat.gradients[1]), point) + flat.offsets[1],
            dot(vec3(flat.gradients[2]), point) + flat.offsets[2]};
  }

  Mask Inside(const FlatTriangle& flat, Float t) const {
    const vec2 at = WeightsAt(flat, t);
    return min(min(at.x, at.y), 1 - at.x - at.y) >= flat.least;
  }

  Float far;

 private:
  static vec3 Load(const std::array<rays::Packet::Lanes<float>, 3>& v, int part) {
    return {LoadLanes(&v[0][part]), LoadLanes(&v[1][part]), LoadLanes(&v[2][part])};
  }

  vec3 origin_;
  vec3 direction_;
  Float near_;
};

/// As RayScene::Intersect.
inline void Intersect(const Stage& stage, rays::Packet& packet, bool coherent) {
  const std::vector<FlatTriangle>& few = stage.few_triangles;
  if (few.empty()) return stage.rays->Intersect(packet, coherent);
  packet.instance.fill(rays::Hit::kNothing);
  for (int part = 0; part < rays::Packet::kRays; part += kLanes) {
    PacketPart rays(packet, part);
    Int nearest = Int{} + kNone;
    for (int i = 0; i < std::ssize(few); ++i) {
      const Float t = rays.DistanceTo(few[i]);
      const Mask hits = rays.Reaches(t) & rays.Inside(few[i], t);
      rays.far = Select(hits, t, rays.far);
      nearest = hits != 0 ? i : nearest;
    }
    const auto hit = LoadRecords(few.data(), nearest > 0 ? nearest : 0);
    const vec2 weights = rays.WeightsAt(hit, rays.far);
    StoreLanes(rays.far, &packet.far[part]);
    StoreLanes(weights.x, &packet.weights[0][part]);
    StoreLanes(weights.y, &packet.weights[1][part]);
    StoreLanes(hit.gradients[0].x, &packet.raw_normal[0][part]);
    StoreLanes(hit.gradients[0].y, &packet.raw_normal[1][part]);
    StoreLanes(hit.gradients[0].z, &packet.raw_normal[2][part]);
    StoreLanes(hit.triangle, &packet.triangle[part]);
    StoreLanes(nearest == kNone ? nearest : hit.surface, &packet.geometry[part]);
  }
}

/// As RayScene::Occlude.
inline void Occlude(const Stage& stage, rays::Packet& packet, bool plain) {
  if (stage.few_triangles.empty() || !stage.all_plain) return stage.rays->Occlude(packet, plain);
  for (int part = 0; part < rays::Packet::kRays; part += kLanes) {
    const PacketPart rays(packet, part);
    Mask blocked{};
    for (const FlatTriangle& flat : stage.few_triangles) {
      const Float t = rays.DistanceTo(flat);
      if (Any(rays.Reaches(t))) blocked |= rays.Reaches(t) & rays.Inside(flat, t);
    }
    StoreLanes(Select(blocked, -INFINITY, rays.far), &packet.far[part]);
  }
}

}  // namespace FARLIGHT_WIDE
