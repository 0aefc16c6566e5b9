#pragma once

#include "renderer/trace/paint.h"
#include "renderer/trace/stage.h"
#include "renderer/trace/wide/bsdf.h"
#include "renderer/trace/wide/records.h"

namespace FARLIGHT_WIDE {

/// Lanes that have no hit repeat one that has.
struct Hits {
  Mask found;
  Int surface;
  Int triangle;
  vec2 weights;
  Float t;
};

/// Where rays have met surfaces, and the materials there. Normals are on the ray's side.
struct SurfacePoints {
  vec3 position;
  vec3 face;    ///< The triangle's normal.
  vec3 normal;  ///< For shading. The ray never lies behind it.
  Float slack;  ///< A ray that leaves must start this far off the triangle.
  Mask front;
  Int flags;
  Int first_emitter;
  vec3 absorption;
  SurfaceMaterial material;
  GlassPart glass;

  Mask Is(int32_t flag) const { return (flags & flag) != 0; }
  vec3 Off(const vec3& direction) const {
    return position + face * Select(dot(face, direction) < 0, -slack, slack);
  }
};

/// As Vertex.
struct Vertices {
  vec3 position;
  vec3 normal;
  vec3 tangent;
  Float handedness;
  std::array<Float, 6> rest;
};

/// Textures are read in the lanes of `shaded`; in those of `jittered`, at one texel each.
inline SurfacePoints ReadSurfaces(const Stage& stage, const Hits& hits, const vec3& direction,
                                  Mask shaded, Mask jittered, vec2 jitter) {
  static_assert(sizeof(Vertex) * kLanes == sizeof(Vertices));
  const SurfaceOf<Many> s = LoadRecords(stage.surfaces.data(), hits.surface);
  std::array<std::array<const Vertex*, kLanes>, 3> corners;
  for (int lane = 0; lane < kLanes; ++lane) {
    const SurfaceLinks& links = stage.links[hits.surface[lane]];
    for (int k = 0; k < 3; ++k)
      corners[k][lane] = links.vertices +
                         links.indices[3 * size_t{static_cast<uint32_t>(hits.triangle[lane])} + k];
  }
  const auto a = LoadRecords<Vertices>([&](int lane) { return corners[0][lane]; });
  const auto b = LoadRecords<Vertices>([&](int lane) { return corners[1][lane]; });
  const auto c = LoadRecords<Vertices>([&](int lane) { return corners[2][lane]; });
  const auto mixed = [&](vec3 Vertices::* field) {
    return a.*field + (b.*field - a.*field) * hits.weights.x +
           (c.*field - a.*field) * hits.weights.y;
  };
  const auto placed = [&](const vec3& v) {
    return s.linear[0] * v.x + s.linear[1] * v.y + s.linear[2] * v.z;
  };
  const Float sign = Select((s.flags & kMirrored) != 0, -1, 1);
  // By the matrix of cofactors, which a mirror turns inside out.
  const auto turned = [&](const vec3& n) {
    return (cross(s.linear[1], s.linear[2]) * n.x + cross(s.linear[2], s.linear[0]) * n.y +
            cross(s.linear[0], s.linear[1]) * n.z) *
           sign;
  };

  const vec3 outward =
      UnitOr(turned(cross(b.position - a.position, c.position - a.position)), -direction);
  const Mask front = dot(outward, direction) <= 0;
  SurfacePoints p{placed(mixed(&Vertices::position)) + s.offset,
                  Select(front, outward, -outward),
                  UnitOr(turned(mixed(&Vertices::normal)), outward),
                  dot(s.slack, abs(outward)),
                  front,
                  s.flags,
                  s.first_emitter,
                  s.absorption,
                  {s.base_color, s.metallic, s.roughness, s.specular}};
  if (const Mask painted = shaded & p.Is(kPainted); Any(painted)) {
    std::array<PaintOf<One>, kLanes> each;  // Only painted lanes are set, and kept.
    ForEach(painted, [&](int lane) {
      const glm::vec2 random = jitter[lane];
      each[lane] = ReadPaint(stage.rays->surface(hits.surface[lane]), hits.triangle[lane],
                             hits.weights[lane], jittered[lane] != 0 ? &random : nullptr);
    });
    const auto paint = LoadRecords<PaintOf<Many>>([&](int lane) { return &each[lane]; });
    p.material = {Select(painted, paint.color, s.base_color),
                  Select(painted, paint.metallic, s.metallic),
                  Select(painted, paint.roughness, s.roughness), s.specular};
    const vec3 tangent = UnitOr(placed(mixed(&Vertices::tangent)), vec3(0));
    const vec3 bumped = tangent * paint.bump.x +
                        cross(p.normal, tangent) * (paint.bump.y * a.handedness * sign) +
                        p.normal * paint.bump.z;
    p.normal = UnitOr(Only(painted & p.Is(kBumpy), bumped), p.normal);
  }
  p.normal = Select(dot(p.normal, p.face) < 0, -p.normal, p.normal);
  // A normal that faces away is turned until the ray just grazes it.
  constexpr float kGrazing = 2e-4f;
  const Float nv = -dot(p.normal, direction);
  if (Any(nv < kGrazing))
    p.normal =
        Select(nv < kGrazing, UnitOr(p.normal + direction * (nv - kGrazing), p.face), p.normal);

  const Mask glassy = shaded & (s.transmission > 0);
  if (!Any(glassy)) return p;
  p.glass = {Select(glassy, s.transmission * (1 - p.material.metallic), 0),
             Select(p.Is(kSolid) & ~front, 1 / s.ior, s.ior), ~p.Is(kSolid)};
  ForEach(glassy, [&](int lane) {
    const auto face = p.glass.thin[lane] != 0 ? GlassAlbedo::kSheet
                      : front[lane] != 0      ? GlassAlbedo::kEntering
                                              : GlassAlbedo::kLeaving;
    if (const auto& albedo = stage.links[hits.surface[lane]].glass_albedo)
      p.glass.gain.v[lane] =
          1 / albedo->At(face, std::max(nv[lane], 0.0f), p.material.roughness[lane]);
  });
  return p;
}

/// For the lanes of `wanted`, whose materials it then brings into line. Others repeat one of them.
inline Finish ReadFinishes(const Stage& stage, const Hits& hits, const vec3& v, Mask wanted,
                           SurfacePoints& p) {
  std::array<PackedFinish, kLanes> each;
  ForEach(wanted, [&](int lane) {
    each[lane] = ReadFinish(*stage.rays,
                            {static_cast<uint32_t>(hits.surface[lane]),
                             static_cast<uint32_t>(hits.triangle[lane]), hits.weights[lane]},
                            {p.material.base_color[lane], p.material.roughness[lane], p.face[lane],
                             p.normal[lane], v[lane]});
  });
  const int some = std::countr_zero(Bits(wanted));
  const auto numbers = LoadRecords<std::array<Float, sizeof(PackedFinish) / sizeof(float)>>(
      [&](int lane) { return &each[wanted[lane] != 0 ? lane : some]; });
  Finish finish;
  std::memcpy(&finish, &numbers, sizeof(finish));
  p.material.roughness = finish.roughness;
  p.material.specular = finish.specular;
  p.glass.share = Select(p.glass.share > 0, finish.transmission * (1 - p.material.metallic), 0);
  return finish;
}

}  // namespace FARLIGHT_WIDE
